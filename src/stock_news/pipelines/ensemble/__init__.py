"""The `ensemble` pipeline."""
