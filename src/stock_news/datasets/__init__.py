"""The only code that touches files or the network."""
