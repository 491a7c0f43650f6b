"""The base class of each game's strategy."""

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
from bot.tables.players import Level

_TIE = 1e-7  # win chances this close count as equal


class SolvedStrategy(ABC, Generic[S]):
    """Implements Strategy with a game's two-player solution, its fitted model and two rules of thumb."""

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
        # A stay changes the rivals' chances against each other, most of all where it leaves a total on offer.
        ahead = state if best.throws else self.rules.apply(state, best, "")[0]
        start_chances = self._start_chances(solution, ahead if ahead.winner is None else state)
        return many_seats.with_chance(state, start_chances, values[best])

    def values(self, state: S) -> Mapping[Action, float] | None:
        if (solution := self.fetch(state.target, state.house).solution) is None:
            return None
        return self._values(solution, state) if state.winner is None else {}

    def prepare(self, states: Iterable[S]) -> None:
        """Run the look-ahead for turns that have just begun, so that no throw waits for it.

        Their solutions must be ready.
        """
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
        """Return the win chances to show before a turn's first throw."""
        return self._start_chances(solution, state)

    def _look_ahead_key(self, state: S) -> tuple[Searchable, Needs] | None:
        """Return this turn's key in the TurnCache, or None if its values do not come from there."""
        return None

    def _start_chances_suffice(self, state: S) -> bool:
        """Return whether the chances to show are those of a turn's start, with no move to evaluate."""
        return self.rules.actions(state) == (ROLL,)

    @abstractmethod
    def _recipe(self, target: int, house: frozenset[str]) -> Recipe:
        """Return the recipe of the two-player solution for these options."""

    @abstractmethod
    def _start_chances(self, solution: Solution, state: S) -> Chances:
        """Return each seat's win chance from the banked scores, as if the turn were about to begin."""

    @abstractmethod
    def _values(self, solution: Solution, state: S) -> Mapping[Action, float]:
        """Return the current player's win chance after each legal action."""

    @abstractmethod
    def _beginner(self, state: S) -> Action:
        """Choose the beginner level's move."""

    @abstractmethod
    def _steady(self, state: S) -> Action:
        """Choose the steady level's move."""
