"""The `linking` pipeline."""
