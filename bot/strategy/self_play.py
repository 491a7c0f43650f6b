"""Simulates many games at once between players who use the look-ahead, to fit the model and to measure it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.random import Generator

from bot.strategy.model import Array, Model, ModelInput

_TINY = 1e-12


class Starts(NamedTuple):
    """A batch of tables, each at the start of a turn. The last axis of each array is the table."""

    needs: Array  # by [seat in turn order, table]: how far from the target
    pot: Array  # the total on offer to continue, or 0
    dice: Array  # the dice that come with it

    def only(self, tables: Array | int) -> Self:
        """Select some of the tables."""
        return type(self)(*(part[..., tables] for part in self))


class Turns(NamedTuple):
    """The result of playing one turn at each table."""

    after: Starts  # the player has gone to the end of the order
    luck: Array  # what the throws did to the player's chance, which averages zero however wrong the model is
    endings: dict[int, Array]  # by table, where the race is over: each seat's result, in the order of `after`


class Simulator(Protocol):
    """Plays a game with one set of odds at many tables at once, using arrays in place of the real rules."""

    @property
    def name(self) -> str:
        """Return the name of the game's fitted model."""

    @property
    def seats(self) -> Sequence[int]:
        """Return the table sizes to fit on."""

    @property
    def targets(self) -> Sequence[int]:
        """Return the targets to fit on, which get equal shares of the games."""

    @property
    def sprints(self) -> bool:
        """Return whether the model uses SPRINT_TERMS."""

    def need(self, target: int, score: int) -> int:
        """Return how far a score is from the target, in the game's own unit."""

    def model_input(self, starts: Starts) -> ModelInput:
        """Describe these tables for the model."""

    def play_turns(self, model: Model, starts: Starts, rng: Generator) -> Turns:
        """Play one turn at each table, choosing moves by the look-ahead."""


class Played(NamedTuple):
    """A record of every turn's start in a batch of games. Seats are in turn order."""

    starts: Starts
    game: Array
    shown: Array  # the model's win chances
    won: Array
    without_luck: Array  # `won` less the luck still to come: the same mean, with far less variance


def self_play(simulator: Simulator, model: Model, needs: Array, rng: Generator, *, trace_decay: float = 1) -> Played:
    """Play one game from each column of `needs`.

    `trace_decay` is the λ of TD(λ): under 1, each turn blends 1 - λ of the model's own chance into `without_luck`.
    """
    games = np.arange(needs.shape[1])
    starts, history = Starts(needs, np.zeros_like(games), np.zeros_like(games)), []
    while len(games):
        turns = simulator.play_turns(model, starts, rng)
        history.append((starts, games, model.chances(simulator.model_input(starts)), turns))
        going = np.delete(np.arange(len(games)), list(turns.endings))
        starts, games = turns.after.only(going), games[going]

    won, without_luck, played = np.zeros(needs.shape), np.zeros(needs.shape), []
    for starts, games, shown, turns in reversed(history):
        for table, results in turns.endings.items():
            won[:, games[table]] = without_luck[:, games[table]] = results
        won, without_luck = np.roll(won, 1, axis=0), np.roll(without_luck, 1, axis=0)
        rivals = shown[1:] + _TINY
        earned = without_luck[:, games] - turns.luck * np.vstack([np.ones(len(games)), -rivals / rivals.sum(axis=0)])
        played.append((*starts, games, shown, won[:, games], earned))
        without_luck[:, games] = trace_decay * earned + (1 - trace_decay) * shown
    all_needs, pot, dice, *rest = (np.concatenate(part, axis=-1) for part in zip(*played, strict=True))
    return Played(Starts(all_needs, pot, dice), *rest)


def passed_on(needs: Array, left: Array) -> Array:
    """Return the needs for the next turn, in which the current player comes last.

    `left` is that player's need after the turn, indexed by [ending, table]. The result is indexed by [seat, ending ×
    table].
    """
    after = np.empty((len(needs), *left.shape), int)
    after[:-1], after[-1] = needs[1:, None], left
    return after.reshape(len(needs), -1)
