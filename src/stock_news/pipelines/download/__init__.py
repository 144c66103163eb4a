"""The `download` pipeline."""
