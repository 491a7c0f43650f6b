"""The look-ahead and self-play for Pass the Pigs. A player's need is the points that they still have to score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter, mul
from typing import Any

import numpy as np
from numpy.random import Generator

from bot.strategy.files import Solution
from bot.strategy.model import Array, Model, ModelInput, log_odds, pairs
from bot.strategy.pigs.solver import Throw
from bot.strategy.self_play import Starts, Turns, passed_on


@dataclass(frozen=True, eq=False)
class PigsTurn:
    """The result of one turn's look-ahead."""

    worth: Array  # by [whether the player stays, turn total]
    endings: Array  # by [seat in the next turn's order, the player's need - 1]; zero where the turn cannot end so

    def chances_after(self, need: int, pot: int, dice: int) -> list[float] | None:
        chances: list[float] = self.endings[:, need - 1].tolist()
        return chances if any(chances) else None


class PigsSimulator:
    """Implements Simulator and Searchable for one target and one set of odds."""

    seats: Sequence[int] = (3, 4, 6, 8)
    sprints = True

    def __init__(self, throw: Throw, solution: Solution) -> None:
        self._throw, self._target = throw, len(solution)
        self.name = f"pigs-{self._target}"  # Piggy Back is too rare to need a fit of its own
        self.targets: Sequence[int] = (self._target,)
        self._duel = np.pad(solution[::-1, ::-1].astype(float), (1, 0))  # by [need, the rival's need]
        self._log_odds = log_odds(self._duel)
        self._nearness = _chances_in_one_turn(throw, self._target)
        self._any_need = np.arange(1, self._target + 1)[:, None]

    def need(self, target: int, score: int) -> int:
        return target - score

    def model_input(self, starts: Starts) -> ModelInput:
        return self._model_input(starts.needs)

    def start_chances(self, model: Model, needs: Sequence[int], pot: int = 0, dice: int = 0) -> list[float]:
        if len(needs) == 2:
            first = self._duel.item(*needs)
            return [first, 1 - first]
        chances: list[float] = model.chances(self._model_input(np.array(needs)[:, None]))[:, 0].tolist()
        return chances

    def look_ahead(self, model: Model, needs: Array, lowest: int = 0) -> list[PigsTurn]:
        """Search one turn at each table. The search covers every turn total, so `lowest` is ignored."""
        if len(needs) == 2:
            rivals = self._duel[needs[1], 1:].T
            kept = endings = np.array([rivals, 1 - rivals])
        else:
            endings = self._endings(model, needs)
            kept = endings.astype(np.float32)
        turns = []
        for table, need in enumerate(needs[0].tolist()):
            staying = endings[-1, :, table].tolist()  # at one table, plain floats are quicker than arrays
            rolling = self._rolling(staying[:need], staying[need - 1], staying[-1], max)
            worth = np.array([rolling[::-1], staying[need - 1 :: -1]], np.float32)
            turns.append(PigsTurn(worth, kept[..., table].copy()))
        return turns

    def play_turns(self, model: Model, starts: Starts, rng: Generator) -> Turns:
        throw, need, tables = self._throw, starts.needs[0], np.arange(len(starts.pot))
        staying = self._endings(model, starts.needs)[-1]
        rolling = np.array(
            self._rolling(list(staying[: need.max()]), staying[need - 1, tables], staying[-1], np.maximum)
        )
        points, odds = map(np.array, zip(*throw.scoring, strict=True))
        limits = np.cumsum([*odds, throw.lose_turn, throw.lose_score])
        left, out, going = need.copy(), np.zeros(len(tables), bool), tables
        while len(going):
            kind = limits.searchsorted(rng.random(len(going))) - len(points)  # under 0 where the throw scores
            left[going[kind == 0]] = need[going[kind == 0]]
            left[going[kind == 1]] = self._target
            out[going[kind == 2]] = True
            going = going[kind < 0]
            left[going] -= points[kind[kind < 0]]
            going = going[left[going] > 0]
            going = going[rolling[left[going] - 1, going] >= staying[left[going] - 1, going]]
        reached = np.where(left > 0, staying[left.clip(1) - 1, tables], 1) * ~out
        after = starts._replace(needs=passed_on(starts.needs, left[None]))
        endings = dict.fromkeys(tables[left <= 0].tolist(), np.eye(len(after.needs))[-1])
        for table in tables[out].tolist():
            endings[table] = np.array([*self.start_chances(model, after.needs[:-1, table].tolist()), 0])
        return Turns(after, reached - rolling[need - 1, tables], endings)

    def _model_input(self, needs: Array) -> ModelInput:
        earlier, later = pairs(len(needs))
        duels = self._log_odds.take((needs * len(self._log_odds))[earlier] + needs[later])
        return ModelInput(duels, self._nearness[needs], sprints=self.sprints)

    def _endings(self, model: Model, needs: Array) -> Array:
        """Return the win chances after each way that the turn can end.

        They are indexed by [seat in the next turn's order, the player's need - 1, table].
        """
        reachable = (self._any_need <= needs[0]) | (self._any_need == self._target)
        left, tables = reachable.nonzero()
        endings = np.zeros((len(needs), *reachable.shape))
        endings[:, left, tables] = model.chances(self._model_input(passed_on(needs[:, tables], left[None] + 1)))
        return endings

    def _rolling(self, staying: list[Any], as_before: Any, from_zero: Any, better: Callable[..., Any]) -> list[Any]:
        """Return the win chance of rolling, indexed by the need left - 1.

        The arguments are the chances after a stay, a Pig Out and an Oinker: floats, or arrays for many tables.
        """
        points, odds = zip(*self._throw.scoring, strict=True)
        after_each = itemgetter(*(-each for each in points))
        busting = self._throw.lose_turn * as_before + self._throw.lose_score * from_zero
        holding, rolling = [1.0] * max(points), []
        for stay in staying:
            roll = sum(map(mul, odds, after_each(holding)), busting)
            rolling.append(roll)
            holding.append(better(roll, stay))
        return rolling


def _chances_in_one_turn(throw: Throw, target: int) -> Array:
    """Return the chance of scoring at least n points in one turn without staying, for each n up to `target`."""
    chances = [1.0]
    for need in range(1, target + 1):
        chances.append(sum(odds * chances[max(need - points, 0)] for points, odds in throw.scoring))
    return np.array(chances, np.float32)
