"""The state, actions and events that all games share, and the Rules protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, Protocol, Self, TypeVar

from bot.games.dice import Dice

MIN_SEATS, MAX_SEATS = 2, 8


class IllegalMove(ValueError):
    """The rules do not allow this action or outcome here."""


class Verb(StrEnum):
    ROLL = "roll"
    STAY = "stay"
    CONTINUE = "continue"


class Action(NamedTuple):
    """One decision. "Keep these and roll" is a single action, written `roll:155`."""

    verb: Verb
    keep: str = ""

    @property
    def token(self) -> str:
        """Return the action as the text that is stored, such as `roll:155`."""
        return f"{self.verb}:{self.keep}" if self.keep else str(self.verb)

    @property
    def throws(self) -> bool:
        """Return whether the action throws the dice or pigs."""
        return self.verb is not Verb.STAY

    @classmethod
    @lru_cache(maxsize=1024)
    def parse(cls, token: str) -> Self:
        """Return the action that a token names, or raise IllegalMove."""
        verb, _, keep = token.partition(":")
        try:
            return cls(Verb(verb), keep)
        except ValueError:
            raise IllegalMove(f"unknown action {token!r}") from None


ROLL, STAY, CONTINUE = Action(Verb.ROLL), Action(Verb.STAY), Action(Verb.CONTINUE)


class Happened(StrEnum):
    """The kinds of Event."""

    WENT_FIRST = "went first"
    SCORED = "scored"  # points: the most the throw is worth
    BUSTED = "busted"  # points: all that was lost
    BANKED = "banked"
    TOOK_OVER = "took over"  # points: the inherited total
    BEGAN_FINAL_ROUND = "began the final round"
    WON = "won"  # points: the turn total that won, if one did
    TIMED_OUT = "timed out"  # points: what was banked for the player
    REMOVED = "removed"
    LEFT = "left"


class Event(NamedTuple):
    """Something that happened in a move, for the scorepad to report."""

    kind: Happened
    seat: int
    points: int = 0
    outcome: str = ""
    kept: str = ""  # set aside just before this throw


@dataclass(frozen=True, slots=True)
class HouseRule:
    """An optional rule that a table can turn on or off."""

    key: str
    title: str
    description: str
    otherwise: str  # describes the game with the rule off
    default: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
    """A position in a game. A game that needs more fields subclasses it."""

    target: int
    house: frozenset[str]  # the house rules that are on
    scores: tuple[int, ...]  # banked, by seat
    seat: int  # whose turn it is
    total: int = 0  # the turn total
    turn: int = 0  # how many turns have ended
    out: tuple[int, ...] = ()  # seats out of the game, earliest first
    winner: int | None = None

    @property
    def playing(self) -> tuple[int, ...]:
        """Return the seats that are still in the game."""
        seats = range(len(self.scores))
        return tuple(seat for seat in seats if seat not in self.out) if self.out else tuple(seats)

    @property
    def next_seat(self) -> int:
        seat = (self.seat + 1) % len(self.scores)
        while seat in self.out:
            seat = (seat + 1) % len(self.scores)
        return seat

    def scores_with(self, score: int) -> tuple[int, ...]:
        """Return the scores, with the current player's replaced by `score`."""
        return (*self.scores[: self.seat], score, *self.scores[self.seat + 1 :])


S = TypeVar("S", bound=State)
Events = tuple[Event, ...]


class Rules(Protocol[S]):
    """The rules of one game.

    `draw` makes a random outcome and `apply` acts on it, so live play and replay run the same code.
    """

    key: str
    version: int  # stored with each game; a change that would replay old logs differently needs a new class
    default_target: int
    targets: Sequence[int]  # a range, or the few that are offered
    house_rules: tuple[HouseRule, ...]

    def start(self, target: int, house: frozenset[str], seats: int, first: int) -> S:
        """Return the opening state for so many seats, with seat `first` to play."""

    def actions(self, state: S) -> tuple[Action, ...]:
        """List every legal action, highest-scoring keep first. There are none once the game is won."""

    def draw(self, state: S, action: Action, dice: Dice) -> str:
        """Throw the dice for an action, and return the outcome as text."""

    def apply(self, state: S, action: Action, outcome: str) -> tuple[S, Events]:
        """Return the next state and the move's events, or raise IllegalMove. `outcome` is empty for a stay."""

    def skip(self, state: S) -> S:
        """End the turn with nothing banked."""

    def remove(self, state: S, seat: int) -> S:
        """Take a seat out of the game."""

    def bust_chance(self, state: S, action: Action) -> float: ...

    def odds(self, state: S, action: Action) -> Mapping[str, float]:
        """Return the chance of each kind of throw that this action can bring."""

    def kind_of(self, outcome: str) -> str:
        """Return the key of `odds` under which an outcome counts."""

    def rarity(self, outcome: str) -> float:
        """Return the chance of a throw like this one under the standard rules."""


def default_house(house_rules: Sequence[HouseRule]) -> frozenset[str]:
    """Return the keys of the house rules that are on by default."""
    return frozenset(rule.key for rule in house_rules if rule.default)


class Step(NamedTuple):
    """One change of state in a game that was played."""

    before: State
    after: State
    action: Action | None  # None when a turn was passed or a player went out without a throw
    outcome: str
    chosen: bool  # whether the player chose it, rather than the timer
