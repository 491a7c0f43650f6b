"""Many games at once between players who look ahead through their turn, for fitting the model and measuring it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.random import Generator

from bot.strategy.model import Array, Model, ModelInput

_TINY = 1e-12


class Starts(NamedTuple):
    """Tables at a turn's start, along the last axis."""

    needs: Array  # at [seat in turn order, table]: how far from the target
    pot: Array
    dice: Array

    def only(self, tables: Array | int) -> Self:
        return type(self)(*(part[..., tables] for part in self))


class Turns(NamedTuple):
    """A turn played at each table."""

    after: Starts  # the player has gone to the end of the order
    luck: Array  # what the throws did to the player's chance, which averages zero however wrong the model is
    endings: dict[int, Array]  # by table, where the race is over: each seat's result, in the order of `after`


class Simulator(Protocol):
    """A game with one set of odds, in arrays."""

    @property
    def name(self) -> str:
        """Of its fitted model."""

    @property
    def seats(self) -> Sequence[int]:
        """The sizes of table to fit on."""

    @property
    def targets(self) -> Sequence[int]:
        """To fit on, in equal shares."""

    @property
    def sprints(self) -> bool:
        """Whether its model has the sprint terms."""

    def need(self, target: int, score: int) -> int: ...

    def model_input(self, starts: Starts) -> ModelInput: ...

    def play_turns(self, model: Model, starts: Starts, rng: Generator) -> Turns: ...


class Played(NamedTuple):
    """Every turn's start in some games. Seats are in turn order."""

    starts: Starts
    game: Array
    shown: Array  # the model's chances
    won: Array
    without_luck: Array  # `won` less the luck that was still to come: the same on average, and far steadier


def self_play(simulator: Simulator, model: Model, needs: Array, rng: Generator, *, trace_decay: float = 1) -> Played:
    """Plays a game from each column of `needs`.

    With `trace_decay` under 1, what is without_luck leans on the model's own later chances, by the rest of 1 at each turn.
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
    """The next turn's needs, at [seat, ending × table], for each need left to the player at [ending, table]."""
    after = np.empty((len(needs), *left.shape), int)
    after[:-1], after[-1] = needs[1:, None], left
    return after.reshape(len(needs), -1)
