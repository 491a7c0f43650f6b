"""The results and running totals that finished games leave behind, worked out in memory."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import permutations
from typing import Any

from bot.benchmark.fixtures import Fixture
from bot.benchmark.scripts import Script
from bot.storage.standings.periods import spans
from bot.strategy.protocol import Strategy
from bot.strategy.review import Review, review
from bot.tables.log import steps
from bot.tables.results import START_RATING, Rarity, Summary, places, rate, summarize

Row = dict[str, Any]
Key = tuple[object, ...]

_NEW_CAREER = {"rating": None, "streak": 0, "best_streak": 0, "rarest": None, "rarest_chance": None}


class Ledger:
    """Totals are held by their table's primary key. A test checks them against what the store itself writes."""

    def __init__(self, strategies: Mapping[str, Strategy[Any]]) -> None:
        self._strategies = strategies
        self._studied: dict[bytes, tuple[Summary, Review]] = {}  # by a script's secret
        self.careers: dict[Key, Row] = defaultdict(_NEW_CAREER.copy)
        self.tallies: dict[Key, Row] = defaultdict(Counter)
        self.rivalries: dict[Key, Row] = defaultdict(Counter)
        self.throws: dict[Key, Row] = defaultdict(Counter)

    def enter(self, fixture: Fixture) -> list[Row]:
        """Add a game to the totals. Returns its rows of `results`."""
        table, (summary, reviewed) = fixture.script.table, self._study(fixture.script)
        scope, place_of = (fixture.guild_id, table.rules.key), places(table.current)
        user_ids = [person.user_id for person in fixture.cast]
        careers = [self.careers[*scope, user_id] for user_id in user_ids]
        ratings = rate({seat: career["rating"] or START_RATING for seat, career in enumerate(careers)}, place_of)
        results = [
            {
                "game_id": fixture.id,
                "seat": seat,
                "player": seat,
                "guild_id": fixture.guild_id,
                "kind": table.rules.key,
                "user_id": user_ids[seat],
                "ended_at": fixture.at,
                "place": place_of[seat],
                "score": table.current.scores[seat],
                "best_turn": summary.best_turns.get(seat, 0),
                "rating_before": ratings[seat].before,
                "rating_after": ratings[seat].after,
                "accuracy": marks.accuracy,
                "choices": marks.choices,
                "luck": marks.luck,
                "went_out": seat in table.current.out,
            }
            for seat, marks in enumerate(reviewed.players)
        ]
        periods = spans(fixture.at).values()
        for seat, result in enumerate(results):
            _advance(careers[seat], result, summary.rarest.get(seat))
            for span in periods:
                _tally(self.tallies[*scope, span, user_ids[seat]], result)
        for seat, rival in permutations(range(len(user_ids)), 2):
            rivalry = self.rivalries[*scope, user_ids[seat], user_ids[rival]]
            rivalry["games"] += 1
            rivalry["ahead"] += place_of[seat] < place_of[rival]
        for throw, count in summary.throws.items():
            self.throws[*scope, throw]["seen"] += count.seen
            self.throws[*scope, throw]["expected"] += count.expected
        return results

    def _study(self, script: Script) -> tuple[Summary, Review]:
        secret = script.table.setup.secret
        if secret not in self._studied:
            played = [step for step, _ in steps(script.empty, script.entries)]
            reviewed = review(self._strategies[script.table.rules.key], played)
            assert reviewed, "the solved tables are loaded first"
            self._studied[secret] = summarize(script.empty, script.entries), reviewed
        return self._studied[secret]


def _advance(career: Row, result: Row, rarest: Rarity | None) -> None:
    career["rating"] = result["rating_after"]
    career["streak"] = career["streak"] + 1 if result["place"] == 1 else 0
    career["best_streak"] = max(career["streak"], career["best_streak"])
    if rarest and (career["rarest"] is None or rarest.chance < career["rarest_chance"]):
        career["rarest_chance"], career["rarest"] = rarest


def _tally(tally: Row, result: Row) -> None:
    tally["games"] += 1
    tally["wins"] += result["place"] == 1
    tally["best_turn"] = max(tally["best_turn"], result["best_turn"])
    tally["rating_gain"] += result["rating_after"] - result["rating_before"]
    tally["choices"] += result["choices"]
    tally["accuracy_sum"] += (result["accuracy"] or 0) * result["choices"]
    tally["reviews"] += 1
    tally["luck_sum"] += result["luck"]
