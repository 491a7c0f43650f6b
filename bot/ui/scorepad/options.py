"""Puts a game's options into words."""

from typing import Any

from bot.games.dice import fingerprint
from bot.games.rules import Rules
from bot.tables.options import Options
from bot.tables.table import Table
from bot.ui.kit.text import fixed_time, side_by_side
from bot.ui.presenters.game_kind import GameKind
from bot.words import _

SHORT_FINGERPRINT = 16
_DATED_FROM = 6 * 3600  # seconds; a time of day alone is unclear for a deadline further off


def title(table: Table, game: GameKind) -> str:
    # Translators: the game's name, and the score that wins it.
    return _("{game} to {target}", game=game.heading, target=table.options.target)


def deadline_time(table: Table, deadline: float) -> str:
    return fixed_time(deadline, with_date=table.options.timer >= _DATED_FROM)


def switch(name: str, *, on: bool) -> str:
    # Translators: whether a house rule or a setting is in force.
    return _("{name} on", name=name) if on else _("{name} off", name=name)


def house_rules(rules: Rules[Any], options: Options) -> list[str]:
    return [switch(rule.title, on=rule.key in options.house) for rule in rules.house_rules]


def terms(table: Table) -> str:
    """List whatever differs from a standard game, which may be nothing."""
    house = table.options.house
    unusual = (rule for rule in table.rules.house_rules if (rule.key in house) != rule.default)
    return side_by_side(
        *(switch(rule.title, on=rule.key in house) for rule in unusual),
        # Translators: this and the next are in a game's footer. This one says that it has a Hint button.
        _("Hints") if table.options.coach else "",
        # Translators: the game was brought back from a backup, so it gives no rating or win.
        _("Restored: does not count") if table.setup.restored else "" if table.rated else _("Unrated"),
    )


def footer(table: Table) -> str:
    """Return a scorepad's footer: any unusual terms, and the start of the dice's fingerprint."""
    short = fingerprint(table.setup.secret)[:SHORT_FINGERPRINT]
    return side_by_side(terms(table), _("Fingerprint {fingerprint}", fingerprint=short))
