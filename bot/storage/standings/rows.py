"""Builds the rows that a game adds to the standings. Nothing here touches the database."""

from collections.abc import Mapping, Sequence
from itertools import permutations, product
from operator import itemgetter
from typing import Any, NamedTuple

from bot.storage.standings.periods import season_span, spans
from bot.tables.results import START_RATING, Rarity, RatingChange, Summary, contestants, places, rate
from bot.tables.table import Table

Row = dict[str, Any]

# Rows of running totals hold amounts to add, and leave out those that are 0. These columns differ.
PERSONAL_BESTS = frozenset({"best_turn"})  # the highest stands
LATEST_VALUES = frozenset({"rating"})  # the last that was not None stands


class Marks(NamedTuple):
    """A review's verdict on one seat."""

    accuracy: float | None
    choices: int
    luck: float
    lowest_chance: float | None = None  # of a winner who played the game to its end


class ResultRows(NamedTuple):
    """Everything that a result writes. The totals are in the order in which they have to be locked."""

    results: list[Row]  # by seat
    careers: list[Row]  # whole, to replace the old ones
    tallies: list[Row]
    rivalries: list[Row]
    computer_tallies: list[Row]
    ratings: Mapping[int, RatingChange]  # by seat


def server_and_kind(table: Table) -> Row:
    return {"guild_id": table.setup.guild_id, "kind": table.rules.key}


def new_careers(table: Table) -> list[Row]:
    """Return a blank career row for each person whose result counts."""
    return [blank_career(server_and_kind(table), user_id) for user_id in _user_ids_by_seat(table).values()]


def rating_in(season: int, career: Mapping[Any, Any]) -> float | None:
    """Return a career's rating, or None if it is from another season. So a new season changes no totals."""
    return career["rating"] if career["season"] == season else None


def result_rows(table: Table, summary: Summary, ended_at: float, careers: Sequence[Row], season: int) -> ResultRows:
    """Build a finished game's rows, from its players' `careers` as they were before it."""
    place_of, shared, counted = places(table.current), server_and_kind(table), contestants(table)
    user_ids, career_of = _user_ids_by_seat(table), {career["user_id"]: career for career in careers}
    people = {seat for seat in counted if table.player_at(seat).level is None}  # those who were forgotten too
    before = {seat: table.forgotten_ratings.get(seat, START_RATING) for seat in sorted(people)}
    before |= {seat: rating_in(season, career_of[user_id]) or START_RATING for seat, user_id in user_ids.items()}
    ratings = rate(before, place_of) if table.rated else {}
    results = [
        {
            **shared,
            "game_id": table.id,
            "seat": seat,
            "player": number,
            "user_id": None if seat in table.forgotten_ratings else table.player_at(seat).user_id,
            "ended_at": ended_at,
            "season": season,
            "place": place_of[seat],
            "score": table.current.scores[seat],
            "best_turn": summary.best_turns.get(seat, 0),
            "rating_before": ratings[seat].before if seat in ratings else None,
            "rating_after": ratings[seat].after if seat in ratings else None,
            "choices": 0,
            "went_out": seat in table.current.out,
            "counted": seat in counted,
            "vs_people": seat in people and len(people) > 1,
        }
        for seat, number in enumerate(table.seats)
    ]
    own = [results[seat] for seat in user_ids]
    levels = sorted({player.level.value for player in table.seated if player.level})
    return ResultRows(
        results=results,
        careers=[_career_after(career_of[row["user_id"]], row, summary.rarest.get(row["seat"])) for row in own],
        tallies=_tallies(shared, [(row, _amounts(row)) for row in own]),
        rivalries=[shared | _meeting(*pair) for pair in permutations(own, 2)] if table.format.rated else [],
        computer_tallies=[
            shared | {"user_id": row["user_id"], "level": level, "games": 1, "wins": int(row["place"] == 1)}
            for row, level in product(own, levels)
        ],
        ratings=ratings,
    )


def throw_rows(table: Table, summary: Summary) -> list[Row]:
    shared = server_and_kind(table)
    return [shared | {"throw": throw, **count._asdict()} for throw, count in sorted(summary.throws.items())]


def counted_marks(table: Table, marks: Sequence[Marks]) -> list[Marks]:
    """Return the marks to store. The accuracy of an unrated game is kept, but carries no weight."""
    return [seat_marks if table.rated else seat_marks._replace(choices=0, lowest_chance=None) for seat_marks in marks]


def feat_rows(table: Table, results: Sequence[Row], feats: Mapping[int, Sequence[str]]) -> list[Row]:
    """Return a row for each feat, given by seat, of someone whose game counted and had no coach."""
    return [
        {"guild_id": row["guild_id"], "user_id": row["user_id"], "feat": feat, "game_id": table.id}
        for row in (_counted(results) if table.rated else ())
        for feat in feats.get(row["seat"], ())
    ]


def review_tallies(table: Table, results: Sequence[Row], marks: Sequence[Marks]) -> list[Row]:
    def amounts(own: Marks) -> Row:
        weighted = (own.accuracy or 0) * own.choices
        return {"reviews": 1, "luck_sum": own.luck, "choices": own.choices, "accuracy_sum": weighted}

    return _tallies(server_and_kind(table), [(row, amounts(marks[row["seat"]])) for row in _counted(results)])


def tournament_tallies(shared: Row, results: Sequence[Row], season: int) -> list[Row]:
    """Return what a tournament's results add to the totals of the server and kind in `shared`."""

    def amounts(won: bool) -> Row:
        return {"games": 1, "wins": int(won), "games_vs_people": 1, "wins_vs_people": int(won)}

    return _tallies(shared, [(row | {"season": season}, amounts(row["won"])) for row in results])


def blank_career(shared: Row, user_id: int) -> Row:
    blank = {"rating": None, "season": 1, "streak": 0, "best_streak": 0, "rarest": None, "rarest_chance": None}
    return shared | {"user_id": user_id} | blank


def _counted(results: Sequence[Row]) -> list[Row]:
    """Return the results that count for a person, in the order of their ids."""
    return sorted((row for row in results if row["user_id"] and row["counted"]), key=itemgetter("user_id"))


def _user_ids_by_seat(table: Table) -> dict[int, int]:
    """Return the user ids of those whose results count, in the order of the ids."""
    seats = contestants(table) - table.forgotten_ratings.keys()
    people = sorted((user_id, seat) for seat in seats if (user_id := table.player_at(seat).user_id))
    return {seat: user_id for user_id, seat in people}


def _career_after(career: Row, result: Row, rarest: Rarity | None) -> Row:
    streak = career["streak"] + 1 if result["place"] == 1 else 0
    career = career | {"streak": streak, "best_streak": max(streak, career["best_streak"])}
    if result["rating_after"] is not None:
        career |= {"rating": result["rating_after"], "season": result["season"]}
    if rarest and (career["rarest"] is None or rarest.chance < career["rarest_chance"]):
        career |= {"rarest": rarest.outcome, "rarest_chance": rarest.chance}
    return career


def _amounts(result: Row) -> Row:
    won, rated = result["place"] == 1, result["rating_after"] is not None
    return {
        "games": 1,
        "wins": int(won),
        "games_vs_people": int(result["vs_people"]),
        "wins_vs_people": int(won and result["vs_people"]),
        "best_turn": result["best_turn"],
        "rating_gain": result["rating_after"] - result["rating_before"] if rated else 0,
        "rating": result["rating_after"],
    }


def _meeting(own: Row, rival: Row) -> Row:
    ahead = int(own["place"] < rival["place"])
    return {"user_id": own["user_id"], "rival_id": rival["user_id"], "games": 1, "ahead": ahead}


def _tallies(shared: Row, amounts: Sequence[tuple[Row, Row]]) -> list[Row]:
    """Return, for each result and its amounts, a row in every span of time that the game falls in."""
    if not amounts:
        return []
    game = amounts[0][0]
    calendar, season = spans(game["ended_at"]).values(), season_span(game["season"])
    rows = [shared | {"user_id": result["user_id"]} | added for result, added in amounts]
    unrated = [row | {"span": span, "rating": None} for span in calendar for row in rows]
    return unrated + [row | {"span": season} for row in rows]
