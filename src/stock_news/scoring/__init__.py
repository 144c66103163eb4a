"""How good a forecast was, and how sure that is."""
