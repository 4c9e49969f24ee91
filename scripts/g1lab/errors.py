"""The failures that end a command with a message instead of a traceback."""


class Failure(Exception):
    """The command could not do its work."""

    status = 1


class BadInput(Failure):
    """The user's input is wrong, and the message says how."""

    status = 2
