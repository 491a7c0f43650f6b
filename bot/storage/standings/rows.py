"""The rows that a game adds to the standings. Nothing here touches the database."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from bot.storage.standings.periods import spans
from bot.tables.results import START_RATING, Rarity, RatingChange, Summary, places, rate
from bot.tables.table import Table

Row = dict[str, Any]

# Rows of running totals hold amounts to add, and leave out those that are 0. Of these columns the highest stands.
PERSONAL_BESTS = frozenset({"best_turn"})


class Marks(NamedTuple):
    """What a review adds to one seat's result."""

    accuracy: float | None
    choices: int
    luck: float


class ResultRows(NamedTuple):
    """The totals are in the order in which they have to be locked."""

    results: list[Row]  # by seat
    careers: list[Row]  # whole, to replace the old ones
    tallies: list[Row]
    rivalries: list[Row]
    ratings: Mapping[int, RatingChange]  # by seat


def server_and_kind(table: Table) -> Row:
    return {"guild_id": table.setup.guild_id, "kind": table.rules.key}


def new_careers(table: Table) -> list[Row]:
    """For each person at the table, as if they had never played."""
    blank = {"rating": None, "streak": 0, "best_streak": 0, "rarest": None, "rarest_chance": None}
    return [server_and_kind(table) | {"user_id": user_id} | blank for user_id in _user_ids_by_seat(table).values()]


def result_rows(table: Table, summary: Summary, ended_at: float, careers: Sequence[Row]) -> ResultRows:
    """`careers` are those of the people at the table, before this game."""
    place_of, shared, people = places(table.current), server_and_kind(table), _user_ids_by_seat(table)
    career_of = {career["user_id"]: career for career in careers}
    before = {seat: career_of[user_id]["rating"] or START_RATING for seat, user_id in people.items()}
    ratings = rate(before, place_of) if table.rated else {}
    results = [
        {
            **shared,
            "game_id": table.id,
            "seat": seat,
            "player": number,
            "user_id": people.get(seat),
            "ended_at": ended_at,
            "place": place_of[seat],
            "score": table.current.scores[seat],
            "best_turn": summary.best_turns.get(seat, 0),
            "rating_before": ratings[seat].before if seat in ratings else None,
            "rating_after": ratings[seat].after if seat in ratings else None,
            "choices": 0,
            "went_out": seat in table.current.out,
        }
        for seat, number in enumerate(table.seats)
    ]
    amounts = {
        user_id: {
            "games": 1,
            "wins": int(place_of[seat] == 1),
            "best_turn": results[seat]["best_turn"],
            "rating_gain": ratings[seat].after - ratings[seat].before if seat in ratings else 0,
        }
        for seat, user_id in people.items()
    }
    rivalries = [
        shared | {"user_id": people[a], "rival_id": people[b], "games": 1, "ahead": int(place_of[a] < place_of[b])}
        for a, b in permutations(people, 2)
    ]
    after = [_career_after(career_of[user], results[seat], summary.rarest.get(seat)) for seat, user in people.items()]
    return ResultRows(results, after, _tallies(table, ended_at, amounts), rivalries, ratings)


def throw_rows(table: Table, summary: Summary) -> list[Row]:
    shared = server_and_kind(table)
    return [shared | {"throw": throw, **count._asdict()} for throw, count in sorted(summary.throws.items())]


def counted_marks(table: Table, marks: Sequence[Marks]) -> list[Marks]:
    """The accuracy of an unrated game is kept, but carries no weight."""
    return [seat_marks if table.rated else seat_marks._replace(choices=0) for seat_marks in marks]


def review_tallies(table: Table, results: Sequence[Row], marks: Sequence[Marks]) -> list[Row]:
    amounts = {}
    for result in results:
        if user_id := result["user_id"]:
            accuracy, choices, luck = marks[result["seat"]]
            weighted = (accuracy or 0) * choices
            amounts[user_id] = {"reviews": 1, "luck_sum": luck, "choices": choices, "accuracy_sum": weighted}
    return _tallies(table, results[0]["ended_at"], amounts)


def _user_ids_by_seat(table: Table) -> dict[int, int]:
    """In the order of the ids."""
    people = sorted((player.user_id, seat) for seat, player in enumerate(table.seated) if player.user_id)
    return {seat: user_id for user_id, seat in people}


def _career_after(career: Row, result: Row, rarest: Rarity | None) -> Row:
    streak = career["streak"] + 1 if result["place"] == 1 else 0
    career = career | {"streak": streak, "best_streak": max(streak, career["best_streak"])}
    if result["rating_after"] is not None:
        career["rating"] = result["rating_after"]
    if rarest and (career["rarest"] is None or rarest.chance < career["rarest_chance"]):
        career |= {"rarest": rarest.outcome, "rarest_chance": rarest.chance}
    return career


def _tallies(table: Table, ended_at: float, amounts_by_user: Mapping[int, Row]) -> list[Row]:
    shared = server_and_kind(table)
    return [
        {**shared, "span": span, "user_id": user_id, **amounts_by_user[user_id]}
        for span in spans(ended_at).values()
        for user_id in sorted(amounts_by_user)
    ]
