"""A game's options in words."""

from typing import Any

from bot.games.rules import Rules
from bot.tables.table import Options, Table
from bot.ui.game_kind import GameKind


def title(table: Table, game: GameKind) -> str:
    return f"{game.heading} to {table.options.target:,}"


def house_rules(rules: Rules[Any], options: Options) -> list[str]:
    return [f"{rule.title} {'on' if rule.key in options.house else 'off'}" for rule in rules.house_rules]


def terms(table: Table) -> str:
    """The house rules, and the coach if there is one."""
    return " · ".join(house_rules(table.rules, table.options) + ["Coached, unrated"] * table.options.coach)
