"""The `correlation_graph` pipeline."""
