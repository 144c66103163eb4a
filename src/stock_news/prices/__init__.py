"""Prices as day-by-stock arrays, their outcomes and their features."""
