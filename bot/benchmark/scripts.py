"""Plays games in memory, to be stored many times over."""

import random
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

from bot.games.dice import SECRET_BYTES
from bot.games.rules import Rules, default_house
from bot.strategy.protocol import Strategy
from bot.tables.entries import Entry
from bot.tables.formats import format_of
from bot.tables.log import replay
from bot.tables.options import TIMERS, Options
from bot.tables.players import Level, Person
from bot.tables.requests import Pick, Play, Start, carry_out
from bot.tables.seating import Join
from bot.tables.table import Setup, Table


class Script(NamedTuple):
    """Holds a game's log and the table that it leads to. It can be stored with any people as its players."""

    table: Table
    entries: Sequence[Entry]

    @property
    def empty(self) -> Table:
        """Return the table as it was before the log's first entry."""
        return Table(self.table.setup, self.table.players)

    def cut_short(self, share: float) -> "Script":
        """Return the script after only a share of its moves, from 0 up to but not including 1."""
        lobby = len(self.table.seats) + 1
        entries = self.entries[: lobby + int(share * (len(self.entries) - lobby))]
        return Script(replay(self.empty, entries), entries)


def usual_options(rules: Rules[Any]) -> Options:
    """Return the default options, but with a timer too long to run out during a measurement."""
    return Options(rules.default_target, default_house(rules.house_rules), timer=TIMERS[-1])


def every_house(rules: Rules[Any]) -> list[frozenset[str]]:
    """Return every combination of a game's house rules."""
    keys = [rule.key for rule in rules.house_rules]
    return [frozenset(house) for size in range(len(keys) + 1) for house in combinations(keys, size)]


def people(*user_ids: int) -> list[Person]:
    return [Person(user_id, f"Player {user_id % 100_000}") for user_id in user_ids]


def next_request(table: Table, strategy: Strategy[Any]) -> Pick | Play:
    """Return the current player's next click, as the steady computer level would choose it."""
    action, user_id = strategy.choose(table.state, Level.STEADY), table.in_turn.user_id
    assert user_id
    if action.keep != table.keep:
        return Pick(user_id, table.version, action.keep)
    return Play(user_id, table.version, action.verb)


def write_script(strategy: Strategy[Any], seats: int, rng: random.Random) -> Script:
    """Play a whole game with the usual options."""
    rules = strategy.rules
    setup = Setup(
        0, 0, 0, rules, format_of(rules), usual_options(rules), rng.randbytes(SECRET_BYTES), timer_chosen=True
    )
    cast = people(*range(1, seats + 1))
    table, opening, _ = carry_out(Table(setup), 0, *map(Join, cast), Start(cast[0].user_id))
    entries = list(opening)
    while table.live:
        table, added, _ = carry_out(table, 0, next_request(table, strategy))
        entries += added
    return Script(table, entries)
