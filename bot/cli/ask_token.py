"""Asks for the Discord token at the first start."""

import asyncio
import getpass
import sys

from bot.errors import Fatal
from bot.runtime.config import TOKEN_REJECTED, parse_settings, save_token
from bot.runtime.logs import start_logging

WHERE_TO_GET_ONE = """\
Trotter needs a Discord token, which is your bot's password. To get one:

  1. Open https://discord.com/developers/applications and choose New Application.
  2. On its Bot page, choose Reset Token, then Copy.
  3. Paste it here and press Enter. Nothing shows as you paste.

To play without a token, press Enter now and run the demo command.
"""


def is_interactive() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def ask_for_token() -> str:
    """Prompt for a token, save it for the next start, and return it. Return "" if the person gives none."""
    _say(WHERE_TO_GET_ONE)
    while typed := _prompt():
        if token := _usable(typed):
            _save(token)
            return token
        _say("Discord does not accept that. Copy the token from the Bot page, not the Client Secret or the Public Key.")
    return ""


def _prompt() -> str:
    try:
        return getpass.getpass("Token: ").strip()
    except UnicodeDecodeError:
        return "\ufffd"  # not a valid token, so they are asked again
    except EOFError:
        return ""
    except KeyboardInterrupt:
        _say("")  # or the shell's prompt would share the line
        raise


def _usable(typed: str) -> str | None:
    """Return the token in the typed text, or None if it is malformed or Discord rejects it."""
    from bot.ui.connection.token_check import application_of

    try:  # it may be a whole line of .env
        token = parse_settings({"DISCORD_TOKEN": typed.rpartition("=")[2]}).require_token()
    except Fatal:
        return None
    start_logging("ERROR", token)
    try:
        asyncio.run(application_of(token))
    except Fatal as error:
        if str(error) == TOKEN_REJECTED:
            return None
        _say(f"The token could not be checked. {error}")
    return token


def _save(token: str) -> None:
    try:
        save_token(token)
    except OSError as error:
        _say(f"Cannot save it in .env ({error.strerror}), so you will be asked again at the next start.")
    else:
        _say("Saved in the file .env in this folder. Keep that file private.")


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
