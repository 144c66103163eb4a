"""Predictions gathered and scored."""
