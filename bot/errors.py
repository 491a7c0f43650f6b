"""Errors that an operator can cure."""


class Fatal(Exception):
    """Ends a command with this message, which names the cause and the cure, and no traceback."""
