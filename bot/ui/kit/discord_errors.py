"""Sorts Discord's errors by what can be done about them."""

import aiohttp
import discord

FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)  # OSError includes timeouts

_CHANNEL_GONE = {10003, 10004}
_MESSAGE_GONE = 10008
_UNEDITABLE = {30046, 50083}  # too many edits to an old message; an archived thread
_DEAD_TOKEN = {10015, 10062, 40060, 50027}


def _code(error: Exception) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def will_pass(error: Exception) -> bool:
    """Return whether the same request may work later."""
    return not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429


def channel_is_gone(error: Exception) -> bool:
    return _code(error) in _CHANNEL_GONE


def message_is_gone(error: Exception) -> bool:
    return _code(error) == _MESSAGE_GONE


def needs_a_new_message(error: Exception) -> bool:
    return _code(error) in _UNEDITABLE


def token_is_dead(error: Exception) -> bool:
    return _code(error) in _DEAD_TOKEN


def describe(error: Exception) -> str:
    """Describe an error for the log. A network error's own text can hold a URL, and with it an interaction's token."""
    return type(error).__name__ if isinstance(error, aiohttp.ClientError | OSError) else str(error)
