"""Kedro wiring. No pipeline imports another."""
