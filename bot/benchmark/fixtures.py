"""Who played which script, where and when: live games all over, and one server's year."""

import itertools
import random
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from discord.utils import time_snowflake

from bot.benchmark.scripts import Script, people, write_script
from bot.storage.standings.periods import DAY_SECONDS
from bot.strategy.protocol import Strategy
from bot.tables.table import Person

FIRST_ID = 10**18  # for servers and people: as long as Discord's ids, since SQLite stores short numbers in less
IDS_PER_GAME = 3  # its own and two people's
TABLES_PER_SERVER = 10
YEAR_SECONDS = 365 * DAY_SECONDS
SEATS = (2, 2, 2, 3, 4)  # of finished games, in turn
CHANNELS = 20  # in which they were played
SCRIPTS = 100  # at most, of each game
COPIES = 20  # of each finished script, unless that leaves too few or too many scripts
_GOLDEN_RATIO = (5**0.5 - 1) / 2  # its multiples spread more evenly than chance, so games end at a steady rate


class Fixture(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    script: Script
    cast: Sequence[Person]  # by seat
    at: float  # of its last move


def live_games(strategies: Sequence[Strategy[Any]], count: int, now: float, first_id: int) -> list[Fixture]:
    """For two people each, and at every stage. Their ids run on from `first_id`."""
    chance = random.Random(count)
    dealt = itertools.islice(itertools.cycle(strategies), min(count, SCRIPTS * len(strategies)))
    stages = (number * _GOLDEN_RATIO % 1 for number in itertools.count(1))
    scripts = itertools.cycle([write_script(strategy, 2, chance).cut_short(next(stages)) for strategy in dealt])
    return [
        Fixture(own, first_id + number // TABLES_PER_SERVER, own, next(scripts), people(own + 1, own + 2), now)
        for number, own in enumerate(range(first_id, first_id + IDS_PER_GAME * count, IDS_PER_GAME))
    ]


def year_of_games(
    strategies: Sequence[Strategy[Any]], count: int, guild_id: int, members: Sequence[Person], now: float
) -> list[Fixture]:
    """Evenly spread, oldest first. The earlier a member is listed, the more they play."""
    chance = random.Random(count)
    different = min(max(count // COPIES, len(SEATS) * len(strategies)), SCRIPTS * len(strategies))
    kinds = zip(range(different), itertools.cycle(strategies), itertools.cycle(SEATS))
    scripts = [write_script(strategy, seats, chance) for _, strategy, seats in kinds]
    keenness = list(itertools.accumulate(rank**-0.7 for rank in range(1, len(members) + 1)))

    def fixture(number: int, script: Script) -> Fixture:
        cast: dict[Person, None] = {}
        while len(cast) < len(script.table.seats):
            cast[chance.choices(members, cum_weights=keenness)[0]] = None
        at = now - YEAR_SECONDS * (count - 1 - number) / count - 1
        game_id = time_snowflake(datetime.fromtimestamp(at, UTC))
        return Fixture(game_id, guild_id, guild_id + number % CHANNELS, script, list(cast), at)

    return [fixture(number, script) for number, script in zip(range(count), itertools.cycle(scripts))]
