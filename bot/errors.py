"""Errors that an operator can cure."""


class Fatal(Exception):
    """Ends a command without a traceback. Its message names the cause and the fix."""
