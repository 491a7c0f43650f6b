"""What every game has in common: its state, actions and events, and the Rules protocol."""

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
        return f"{self.verb}:{self.keep}" if self.keep else str(self.verb)

    @property
    def throws(self) -> bool:
        return self.verb is not Verb.STAY

    @classmethod
    @lru_cache(maxsize=1024)
    def parse(cls, token: str) -> Self:
        verb, _, keep = token.partition(":")
        try:
            return cls(Verb(verb), keep)
        except ValueError:
            raise IllegalMove(f"unknown action {token!r}") from None


ROLL, STAY, CONTINUE = Action(Verb.ROLL), Action(Verb.STAY), Action(Verb.CONTINUE)


class Happened(StrEnum):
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
    kind: Happened
    seat: int
    points: int = 0
    outcome: str = ""
    kept: str = ""  # set aside just before this throw


@dataclass(frozen=True, slots=True)
class HouseRule:
    key: str
    title: str
    description: str
    otherwise: str  # what holds when it is off
    default: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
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
        seats = range(len(self.scores))
        return tuple(seat for seat in seats if seat not in self.out) if self.out else tuple(seats)

    @property
    def next_seat(self) -> int:
        seat = (self.seat + 1) % len(self.scores)
        while seat in self.out:
            seat = (seat + 1) % len(self.scores)
        return seat

    def scores_with(self, score: int) -> tuple[int, ...]:
        """The scores, with that of the player in turn replaced."""
        return (*self.scores[: self.seat], score, *self.scores[self.seat + 1 :])


S = TypeVar("S", bound=State)
Events = tuple[Event, ...]


class Rules(Protocol[S]):
    """A game. Chance (`draw`) is split from consequence (`apply`), so play and replay share one path."""

    key: str
    version: int  # stored with each game; rules that would replay old logs differently are a new class beside this
    default_target: int
    targets: Sequence[int]  # a range, or the few that are offered
    house_rules: tuple[HouseRule, ...]

    def start(self, target: int, house: frozenset[str], seats: int, first: int) -> S: ...

    def actions(self, state: S) -> tuple[Action, ...]:
        """Every legal action, highest-scoring keep first; none once the game is won."""

    def draw(self, state: S, action: Action, dice: Dice) -> str:
        """The outcome of an action that throws, as a plain token."""

    def apply(self, state: S, action: Action, outcome: str) -> tuple[S, Events]:
        """The consequence of an action; `outcome` is empty for a stay. Raises IllegalMove."""

    def skip(self, state: S) -> S:
        """End the turn with nothing banked."""

    def remove(self, state: S, seat: int) -> S:
        """Take a seat out of the game."""

    def bust_chance(self, state: S, action: Action) -> float: ...

    def odds(self, state: S, action: Action) -> Mapping[str, float]:
        """The chance of each kind of throw that this action can bring."""

    def kind_of(self, outcome: str) -> str:
        """The key of `odds` under which an outcome counts."""

    def rarity(self, outcome: str) -> float:
        """The chance of a throw like this one under the standard rules."""


def default_house(house_rules: Sequence[HouseRule]) -> frozenset[str]:
    return frozenset(rule.key for rule in house_rules if rule.default)


class Step(NamedTuple):
    """One change of state in a game that was played."""

    before: State
    after: State
    action: Action | None  # None when a turn was passed or a player went out without a throw
    outcome: str
    chosen: bool  # by the player in turn, and not by the timer
