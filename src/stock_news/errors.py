"""The two failures that are expected, and so shown without a traceback."""


class UserError(Exception):
    """The input or the settings cannot be used. The message gives the cause and the remedy."""


class Skip(Exception):
    """A model lacks the history or the columns that it needs. The run goes on without it."""
