"""The input folder to validated tables."""
