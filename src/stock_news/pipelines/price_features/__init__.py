"""The `price_features` pipeline."""
