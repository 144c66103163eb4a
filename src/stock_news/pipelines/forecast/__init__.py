"""The `forecast` pipeline."""
