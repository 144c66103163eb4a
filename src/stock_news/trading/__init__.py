"""Simulated trading on forecasts."""
