"""The `backtest` pipeline."""
