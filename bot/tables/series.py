"""Keeps the score of a series: a game and its rematches."""

from collections.abc import Sequence

from bot.tables.players import Level, Player
from bot.tables.table import Phase, Series, Table


def series_id(table: Table) -> int:
    """Return the id of the game that a table's series began with, which may be its own."""
    return table.setup.series.id if table.setup.series else table.id


def series_wins(table: Table) -> dict[int, int]:
    """Return the wins in a rematch's series by player number, with its own once it has finished.

    Return nothing for a first game, or if the table no longer has exactly the series' players.
    """
    wins = dict(enumerate(table.setup.series.wins)) if table.setup.series else {}
    if wins.keys() != {*table.seats, *table.awaited}:
        return {}
    if (winner := _winner(table)) is not None:
        wins[winner] += 1
    return wins


def next_in_series(last: Table, players: Sequence[Player]) -> Series:
    """Return the series of a rematch that follows `last`, and has these players in the order of their numbers."""
    wins = series_wins(last) or {number: int(number == _winner(last)) for number in last.seats}
    earlier = sorted(last.seats, key=lambda number: _identity(last.players[number]))
    later = sorted(range(len(players)), key=lambda number: _identity(players[number]))
    if [_identity(last.players[n]) for n in earlier] != [_identity(players[n]) for n in later]:
        return Series(series_id(last), (0,) * len(players))
    return Series(series_id(last), tuple(wins[old] for _new, old in sorted(zip(later, earlier, strict=True))))


def is_rematch_of(table: Table, earlier: Table) -> bool:
    """Return whether a table is what Rematch on an earlier one asks for."""
    if table.rules.key != earlier.rules.key or table.options != earlier.options.carried_over(table.rules):
        return False
    if not table.format.invites_to_rematch:  # any open table on the same terms will do
        return True
    if series_id(table) != series_id(earlier):
        return False
    # The last of those invited begins the game by sitting down, and so must know who is in it.
    return not table.awaited or set(map(_identity, table.seated)) <= set(map(_identity, earlier.seated))


def _winner(table: Table) -> int | None:
    if table.phase is not Phase.FINISHED or table.setup.restored or table.current.winner is None:
        return None
    return table.seats[table.current.winner]


def _identity(player: Player) -> tuple[int, Level | str]:
    """Return what a player has in common from game to game, which a name may not be."""
    return player.user_id or 0, player.level or ""
