"""Measures whether the chances shown come true, and whether the review's luck averages zero."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np

from bot.games.dice import SeededDice
from bot.runtime.workers import Progress, no_progress
from bot.strategy.model import Array, Model
from bot.strategy.protocol import Strategy
from bot.strategy.review import review
from bot.strategy.self_play import Simulator, self_play
from bot.strategy.tournament import Z_95, play
from bot.tables.table import Level

BUCKETS = 10
WELL_FILLED = 100  # games that showed a chance in the bucket
_GAMES_AT_ONCE = 250
_OWN_STREAM = 1  # no seed gives the dice that the model was fitted on


class Mean(NamedTuple):
    value: float
    margin: float  # 95%


class Bucket(NamedTuple):
    lowest: float
    games: int
    shown: float
    error: Mean  # the share won less that shown
    error_without_luck: Mean


def buckets(
    simulator: Simulator,
    model: Model,
    target: int,
    seats: int,
    *,
    games: int,
    seed: int,
    progress: Progress = no_progress,
) -> list[Bucket]:
    """Every seat's chance at every turn's start, in ten-point buckets. A bucket needs two games to be listed."""
    rng, sums = np.random.default_rng([seed, _OWN_STREAM]), []
    for done in range(0, games, _GAMES_AT_ONCE):
        count = min(games - done, _GAMES_AT_ONCE)
        played = self_play(simulator, model, np.full((seats, count), simulator.need(target, 0)), rng)
        cell = (np.minimum(played.shown * BUCKETS, BUCKETS - 1).astype(int) * count + played.game).ravel()
        parts = (np.ones_like(played.shown), played.shown, played.won, played.without_luck)
        sums.append([np.bincount(cell, part.ravel(), BUCKETS * count).reshape(BUCKETS, count) for part in parts])
        progress((done + count) / games)
    return [
        Bucket(number / BUCKETS, filled, _mean(shown, seen).value, _mean(won - shown, seen), _mean(fair - shown, seen))
        for number, (seen, shown, won, fair) in enumerate(np.concatenate(sums, axis=-1).swapaxes(0, 1))
        if (filled := int(np.count_nonzero(seen))) > 1
    ]


def mean_luck(
    strategy: Strategy[Any],
    target: int,
    house: frozenset[str],
    levels: Sequence[Level],
    *,
    games: int,
    seed: int,
    progress: Progress = no_progress,
) -> Mean:
    """A player's luck in a game, by the review of two or more games through the real rules."""
    dice, lucks = SeededDice(seed), []
    for game in range(games):
        reviewed = review(
            strategy, list(play(strategy, strategy.rules.start(target, house, len(levels), 0), levels, dice))
        )
        assert reviewed is not None
        lucks.append(fmean(player.luck for player in reviewed.players))
        progress((game + 1) / games)
    return Mean(fmean(lucks), Z_95 * stdev(lucks) / games**0.5)


def _mean(sums: Array, counts: Array) -> Mean:
    """From each game's sum and count. The turns of one game share its winner, so the margin is over whole games."""
    mean = sums.sum() / counts.sum()
    return Mean(float(mean), float(Z_95 * np.sqrt(((sums - mean * counts) ** 2).sum()) / counts.sum()))
