"""The `intraday` pipeline."""
