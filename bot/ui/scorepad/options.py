"""A game's options in words."""

from typing import Any

from bot.games.rules import Rules
from bot.tables.table import Options, Table
from bot.ui.game_kind import GameKind
from bot.ui.kit.text import side_by_side
from bot.words import _


def title(table: Table, game: GameKind) -> str:
    # Translators: the game's name, and the score that wins it.
    return _("{game} to {target}", game=game.heading, target=table.options.target)


def switch(name: str, *, on: bool) -> str:
    # Translators: whether a house rule or a setting is in force.
    return _("{name} on", name=name) if on else _("{name} off", name=name)


def house_rules(rules: Rules[Any], options: Options) -> list[str]:
    return [switch(rule.title, on=rule.key in options.house) for rule in rules.house_rules]


def terms(table: Table) -> str:
    """The house rules, and the coach if there is one. Empty if there are neither."""
    return side_by_side(*house_rules(table.rules, table.options), _("Coached, unrated") if table.options.coach else "")
