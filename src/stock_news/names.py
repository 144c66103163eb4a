"""The fixed names that tables use."""

PREDICTED = ["forecast", "prob_up", "low", "high"]
"""The numbers that a model may state for a row."""
MARKET = "^MARKET"
"""The ticker of news about the whole market."""

RETURN_TARGETS = ("close_to_close", "excess_return", "excess_gap", "excess_open_to_close")
SIZE_TARGETS = ("move_size", "abnormal_volume")
TARGETS = RETURN_TARGETS + SIZE_TARGETS
