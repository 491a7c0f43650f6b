"""Computes in memory the results and running totals that the store writes for finished games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from bot.benchmark.fixtures import Fixture
from bot.benchmark.scripts import Script
from bot.services.reviews import study_game
from bot.storage import schema
from bot.storage.games import StoredGame
from bot.storage.schema.totals import computer_tallies
from bot.storage.standings import rows
from bot.storage.standings.rows import LATEST_VALUES, PERSONAL_BESTS, Marks, Row
from bot.strategy.protocol import Strategy
from bot.tables.players import Player
from bot.tables.results import Summary, summarize
from bot.tables.table import Table

Key = tuple[object, ...]


class Ledger:
    """Adds up the rows that the store would write, by their primary keys."""

    def __init__(self, strategies: Mapping[str, Strategy[Any]]) -> None:
        self._strategies = strategies
        self._studied: dict[bytes, tuple[Summary, list[Marks]]] = {}  # by a script's secret
        self.careers: dict[Key, Row] = {}
        self.tallies: dict[Key, Row] = defaultdict(Counter)
        self.rivalries: dict[Key, Row] = defaultdict(Counter)
        self.computer_tallies: dict[Key, Row] = defaultdict(Counter)
        self.throws: dict[Key, Row] = defaultdict(Counter)

    def enter(self, fixture: Fixture) -> list[Row]:
        """Add a game to the totals, and return its rows for the `results` table."""
        table, (summary, marks) = table_of(fixture), self._study(fixture.script)
        marks = rows.counted_marks(table, marks)  # a script's own table is in no server, and so is unrated
        careers = [self.careers.get(key, blank) for key, blank in _keyed(schema.careers, rows.new_careers(table))]
        new = rows.result_rows(table, summary, fixture.at, careers, season=1)
        self.careers.update(_keyed(schema.careers, new.careers))
        _add(self.tallies, schema.tallies, new.tallies + rows.review_tallies(table, new.results, marks))
        _add(self.rivalries, schema.rivalries, new.rivalries)
        _add(self.computer_tallies, computer_tallies, new.computer_tallies)
        _add(self.throws, schema.throws, rows.throw_rows(table, summary))
        return [result | seat_marks._asdict() for result, seat_marks in zip(new.results, marks, strict=True)]

    def _study(self, script: Script) -> tuple[Summary, list[Marks]]:
        """Summarise and review a script, once for all its copies."""
        secret = script.table.setup.secret
        if secret not in self._studied:
            studied = study_game(self._strategies[script.table.rules.key], StoredGame(script.table, script.entries, {}))
            assert studied, "the solved tables are loaded first"
            self._studied[secret] = summarize(script.empty, script.entries), list(studied.marks)
        return self._studied[secret]


def table_of(fixture: Fixture) -> Table:
    """Return the script's last table, with the fixture's ids and people."""
    table = fixture.script.table
    setup = replace(table.setup, id=fixture.id, guild_id=fixture.guild_id, channel_id=fixture.channel_id)
    return table._replace(setup=setup, players=tuple(Player(*person) for person in fixture.cast))


def _keyed(stored_in: sa.Table, added: Iterable[Row]) -> list[tuple[Key, Row]]:
    key_of = itemgetter(*stored_in.primary_key.columns.keys())
    return [(key_of(row), row) for row in added]


def _add(totals: dict[Key, Row], stored_in: sa.Table, added: Iterable[Row]) -> None:
    key_names = set(stored_in.primary_key.columns.keys())
    for key, row in _keyed(stored_in, added):
        total = totals[key]
        for name in row.keys() - key_names:
            if name in LATEST_VALUES:
                total[name] = total.get(name) if row[name] is None else row[name]
            else:
                total[name] = max(total[name], row[name]) if name in PERSONAL_BESTS else total[name] + row[name]
