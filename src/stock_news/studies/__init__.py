"""The papers' experiments, each run as published and point in time."""
