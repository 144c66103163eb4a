"""Data vendors, and the input folder that `download` fills from them."""
