"""Which stocks move together."""
