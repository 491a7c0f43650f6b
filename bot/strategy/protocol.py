"""The interface between a game's strategy and the rest of the bot."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from bot.games.rules import Action, Rules, S
from bot.strategy.advice import Advice, Position
from bot.strategy.files import Recipe
from bot.strategy.future import SolutionFuture
from bot.strategy.self_play import Simulator
from bot.tables.players import Level


class Strategy(Protocol[S]):
    """Gives win chances, advice and computer moves for one game.

    It sees states only, never the dice. No method waits for a solver, and all may be called from any thread.
    """

    @property
    def rules(self) -> Rules[S]: ...

    @property
    def shipped(self) -> Sequence[Recipe]:
        """Return the recipes of the small solutions that ship with the package."""

    def fetch(self, target: int, house: frozenset[str]) -> SolutionFuture:
        """Start loading or building the solution for these options, and return its future."""

    def ready(self, target: int, house: frozenset[str]) -> bool:
        """Return whether the solution for these options is loaded. If it is not, start getting it."""

    def exact(self, state: S) -> bool:
        """Return whether `chances` and `values` are exact in this state, rather than estimates."""

    def chances(self, state: S) -> tuple[float, ...] | None:
        """Return each seat's win chance, summing to 1, or None while the solution is not ready."""

    def values(self, state: S) -> Mapping[Action, float] | None:
        """Return the current player's win chance after each legal action, or None while the solution is not ready."""

    def choose(self, state: S, level: Level) -> Action:
        """Choose a computer's move. While the solution is not ready, the perfect level plays as the steady one."""

    def check(self, position: Position) -> None:
        """Raise ImpossiblePosition if no game can reach this position. This needs no solution."""

    def advise(self, position: Position) -> Advice | None:
        """Rate each option in a position that passed `check`, or return None while the solution is not ready."""

    def variant(self, target: int, house: frozenset[str]) -> Simulator:
        """Return the simulator of the game with these options. The solution must be ready."""
