"""The papers' models and the baselines."""
