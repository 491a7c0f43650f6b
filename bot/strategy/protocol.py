"""What the rest of the bot may ask of a game's strategy."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from bot.games.rules import Action, Rules, S
from bot.strategy.advice import Advice, Position
from bot.strategy.files import Recipe
from bot.strategy.future import SolutionFuture
from bot.strategy.self_play import Simulator
from bot.tables.table import Level


class Strategy(Protocol[S]):
    """Sees states only, never the dice. No method waits for a solver, and all may be called from any thread."""

    @property
    def rules(self) -> Rules[S]: ...

    @property
    def shipped(self) -> Sequence[Recipe]:
        """The small solutions that come with the package."""

    def fetch(self, target: int, house: frozenset[str]) -> SolutionFuture:
        """Sets about getting the solution for these options, and tells how that is going."""

    def ready(self, target: int, house: frozenset[str]) -> bool:
        """Whether the solution for these options is loaded. If not, this sets about getting it."""

    def exact(self, state: S) -> bool:
        """Whether `chances` and `values` are exact here, rather than estimates."""

    def chances(self, state: S) -> tuple[float, ...] | None:
        """Each seat's chance to win from any state, summing to 1; None while the solution is not ready."""

    def values(self, state: S) -> Mapping[Action, float] | None:
        """The chance of the player in turn to win after each legal action; None until the solution is ready."""

    def choose(self, state: S, level: Level) -> Action:
        """A computer's move. A simpler policy stands in while the solution is not ready."""

    def check(self, position: Position) -> None:
        """Raises ImpossiblePosition if no game can be there. Needs no solution."""

    def advise(self, position: Position) -> Advice | None:
        """The options in a position that passed `check`; None while the solution is not ready."""

    def variant(self, target: int, house: frozenset[str]) -> Simulator:
        """The game in arrays, for fitting its model and measuring it. The solution must be ready."""
