"""What the strategies of all solved games have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Generic

from bot.games.rules import ROLL, Action, Rules, S
from bot.strategy import many_seats
from bot.strategy.cache import SolutionCache
from bot.strategy.files import Recipe, Solution
from bot.strategy.future import SolutionFuture
from bot.strategy.many_seats import Chances
from bot.strategy.turn_cache import Needs, Searchable, TurnCache
from bot.tables.table import Level

_TIE = 1e-7


class SolvedStrategy(ABC, Generic[S]):
    """The Strategy protocol on top of a game's two-player solution, its fitted model and its two rules of thumb."""

    rules: Rules[S]
    turns_cached = 1024

    def __init__(self, cache: SolutionCache) -> None:
        self._cache = cache
        self._turn_cache = TurnCache(self.turns_cached)

    def fetch(self, target: int, house: frozenset[str]) -> SolutionFuture:
        return self._cache.fetch(self._recipe(target, house))

    def ready(self, target: int, house: frozenset[str]) -> bool:
        return self.fetch(target, house).solution is not None

    def chances(self, state: S) -> Chances | None:
        if (solution := self.fetch(state.target, state.house).solution) is None:
            return None
        if state.winner is not None:
            return many_seats.normalised(state, {state.winner: 1})
        if self._start_chances_suffice(state):
            return self._shown_at_turn_start(solution, state)
        values = self._values(solution, state)
        best = max(values, key=values.__getitem__)
        if len(state.scores) - len(state.out) == 2:
            return many_seats.by_seat(state, (values[best], 1 - values[best]))
        # A stay changes how the rivals stand among themselves, most of all where it leaves a total on offer.
        ahead = state if best.throws else self.rules.apply(state, best, "")[0]
        start_chances = (
            self._start_chances(solution, ahead) if ahead.winner is None else self._start_chances(solution, state)
        )
        return many_seats.with_chance(state, start_chances, values[best])

    def values(self, state: S) -> Mapping[Action, float] | None:
        if (solution := self.fetch(state.target, state.house).solution) is None:
            return None
        return self._values(solution, state) if state.winner is None else {}

    def prepare(self, states: Iterable[S]) -> None:
        """Look through turns that have just begun, so that no throw waits for that. Their solution must be ready."""
        self._turn_cache.prepare(filter(None, map(self._look_ahead_key, states)))

    def choose(self, state: S, level: Level) -> Action:
        actions = self.rules.actions(state)
        if not actions:
            raise ValueError("the game is over, so there is no move to choose")
        if len(actions) == 1:
            return actions[0]
        if level is Level.BEGINNER:
            return self._beginner(state)
        steady = self._steady(state)
        if level is Level.STEADY or (values := self.values(state)) is None:
            return steady
        best = max(values, key=values.__getitem__)
        # In a game as good as decided all moves tie, and the rule of thumb picks one that looks sane.
        return best if values[best] - values[steady] > _TIE else steady

    def _shown_at_turn_start(self, solution: Solution, state: S) -> Chances:
        return self._start_chances(solution, state)

    def _look_ahead_key(self, state: S) -> tuple[Searchable, Needs] | None:
        """What `TurnCache` needs to look through this turn, if that is how its values are found."""
        return None

    def _start_chances_suffice(self, state: S) -> bool:
        return self.rules.actions(state) == (ROLL,)

    @abstractmethod
    def _recipe(self, target: int, house: frozenset[str]) -> Recipe: ...

    @abstractmethod
    def _start_chances(self, solution: Solution, state: S) -> Chances:
        """The chances by the banked scores, as if the turn were about to begin."""

    @abstractmethod
    def _values(self, solution: Solution, state: S) -> Mapping[Action, float]: ...

    @abstractmethod
    def _beginner(self, state: S) -> Action: ...

    @abstractmethod
    def _steady(self, state: S) -> Action: ...
