"""The formats that a table can have. A new one subclasses `Format`, or one of these."""

from typing import Any

from bot.games.party import PARTY
from bot.games.rules import Rules
from bot.tables.formats.party import PartyFormat
from bot.tables.formats.turns import TurnsFormat
from bot.tables.table import Format

TURNS, PARTY_FORMAT = TurnsFormat(), PartyFormat()
_BY_KIND: dict[str, Format] = {PARTY: PARTY_FORMAT}


def format_of(rules: Rules[Any]) -> Format:
    """Return the format in which a game with these rules is usually played."""
    return _BY_KIND.get(rules.key, TURNS)
