"""The formats that a table can have. A new one subclasses `Format`, or one of these."""

import json
from typing import Any

from bot.games.party import PARTY
from bot.games.rules import Rules
from bot.tables.formats.match import MatchFormat
from bot.tables.formats.party import PartyFormat
from bot.tables.formats.scheduled_party import ScheduledParty
from bot.tables.formats.turns import TurnsFormat
from bot.tables.table import Format

TURNS, PARTY_FORMAT = TurnsFormat(), PartyFormat()
_OTHERS: tuple[type[Format], ...] = (MatchFormat, ScheduledParty)  # those of tables that the bot opens
_BY_KIND: dict[str, Format] = {PARTY: PARTY_FORMAT}


def format_of(rules: Rules[Any]) -> Format:
    """Return the format in which a game with these rules is usually played."""
    return _BY_KIND.get(rules.key, TURNS)


def write_format(rules: Rules[Any], table_format: Format) -> str | None:
    """Return a format's key and settings as JSON, or None if it is the usual one for these rules."""
    return None if table_format is format_of(rules) else json.dumps({"key": table_format.key, **vars(table_format)})


def read_format(rules: Rules[Any], stored: str | None) -> Format:
    """Parse what `write_format` returns. Raises LookupError or TypeError if this version does not know it."""
    if stored is None:
        return format_of(rules)
    settings = json.loads(stored)
    return {known.key: known for known in _OTHERS}[settings.pop("key")](**settings)
