"""What a table's secret decides: who goes first, and each throw. docs/fair-dice.md gives the method."""

from bot.games.dice import KeyedDice
from bot.games.rules import Action
from bot.tables.table import Table


def first_seat(table: Table) -> int:
    """Draw the seat that takes the first turn."""
    return KeyedDice(table.setup.secret, 0).below(len(table.seats))


def outcome_of(table: Table, action: Action) -> str:
    """Return what the table's next throw gives for this action, or "" if the action throws nothing."""
    if not action.throws:
        return ""
    return table.rules.draw(table.state, action, KeyedDice(table.setup.secret, table.throws + 1))
