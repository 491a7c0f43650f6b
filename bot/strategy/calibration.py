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
from bot.tables.players import Level

BUCKETS = 10
WELL_FILLED = 100  # games that must reach a bucket before its error is reported
_GAMES_AT_ONCE = 250
_OWN_STREAM = 1  # added to the seed sequence, so that no seed repeats the games that the model was fitted on


class Mean(NamedTuple):
    """A measured mean and its margin of error."""

    value: float
    margin: float  # at 95% confidence


class Bucket(NamedTuple):
    """How the win chances shown within one ten-point range compare with the results."""

    lowest: float
    games: int
    shown: float
    error: Mean  # the share won less the chance shown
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
    """Play games, and sort every seat's win chance at every turn's start into ten-point buckets.

    A bucket that fewer than two games reached is left out.
    """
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
    """Play and review two or more games through the real rules, and return a player's mean luck in a game."""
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
    """Return the overall mean, given each game's sum and count.

    The turns of one game share its winner, so the margin treats a whole game as one sample.
    """
    mean = sums.sum() / counts.sum()
    return Mean(float(mean), float(Z_95 * np.sqrt(((sums - mean * counts) ** 2).sum()) / counts.sum()))
