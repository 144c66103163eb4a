"""The `audit` pipeline."""
