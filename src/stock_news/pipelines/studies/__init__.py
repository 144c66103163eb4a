"""The `studies` pipeline."""
