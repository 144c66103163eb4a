"""Our own forecaster, and its twin that reads no news."""
