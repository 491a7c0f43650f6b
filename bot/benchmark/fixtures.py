"""Generates games to store: live ones across many servers, and a year of finished ones in one."""

import itertools
import random
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from discord.utils import time_snowflake

from bot.benchmark.scripts import Script, people, write_script
from bot.storage.standings.periods import DAY_SECONDS
from bot.strategy.protocol import Strategy
from bot.tables.players import Person

FIRST_ID = 10**18  # as long as Discord's ids, since SQLite stores smaller numbers in fewer bytes
IDS_PER_GAME = 3  # the game's and its two players'
TABLES_PER_SERVER = 10
YEAR_SECONDS = 365 * DAY_SECONDS
SEATS = (2, 2, 2, 3, 4)  # finished games cycle through these sizes
CHANNELS = 20  # that finished games are spread over
SCRIPTS = 100  # the most distinct scripts for each kind of game
COPIES = 20  # stored games per script, unless that gives too few or too many scripts
_GOLDEN_RATIO = (5**0.5 - 1) / 2  # its multiples spread more evenly than random numbers, so games end at a steady rate


class Fixture(NamedTuple):
    """Describes a game to store: a script, with the ids, people and time of this copy of it."""

    id: int
    guild_id: int
    channel_id: int
    script: Script
    cast: Sequence[Person]  # the players, by seat
    at: float  # the time of its last move


def live_games(strategies: Sequence[Strategy[Any]], count: int, now: float, first_id: int) -> list[Fixture]:
    """Return unfinished two-player games at every stage of play, with ids from `first_id` up."""
    rng = random.Random(count)
    dealt = itertools.islice(itertools.cycle(strategies), min(count, SCRIPTS * len(strategies)))
    stages = (number * _GOLDEN_RATIO % 1 for number in itertools.count(1))
    scripts = itertools.cycle([write_script(strategy, 2, rng).cut_short(next(stages)) for strategy in dealt])
    return [
        Fixture(own, first_id + number // TABLES_PER_SERVER, own, next(scripts), people(own + 1, own + 2), now)
        for number, own in enumerate(range(first_id, first_id + IDS_PER_GAME * count, IDS_PER_GAME))
    ]


def year_of_games(
    strategies: Sequence[Strategy[Any]], count: int, guild_id: int, members: Sequence[Person], now: float
) -> list[Fixture]:
    """Return finished games spread evenly over a year, oldest first. Members listed earlier play more."""
    rng = random.Random(count)
    different = min(max(count // COPIES, len(SEATS) * len(strategies)), SCRIPTS * len(strategies))
    kinds = zip(range(different), itertools.cycle(strategies), itertools.cycle(SEATS))
    scripts = [write_script(strategy, seats, rng) for _, strategy, seats in kinds]
    weights = list(itertools.accumulate(rank**-0.7 for rank in range(1, len(members) + 1)))

    def fixture(number: int, script: Script) -> Fixture:
        cast: dict[Person, None] = {}
        while len(cast) < len(script.table.seats):
            cast[rng.choices(members, cum_weights=weights)[0]] = None
        at = now - YEAR_SECONDS * (count - 1 - number) / count - 1
        game_id = time_snowflake(datetime.fromtimestamp(at, UTC))
        return Fixture(game_id, guild_id, guild_id + number % CHANNELS, script, list(cast), at)

    return [fixture(number, script) for number, script in zip(range(count), itertools.cycle(scripts))]
