"""What the screens need to be told about a game."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from bot.games.rules import Action, Event, State

S_contra = TypeVar("S_contra", bound=State, contravariant=True)
Emojis = Mapping[str, str]  # markup by picture name; any of them may be missing


class Throw(NamedTuple):
    heading: str
    scoring: str  # how it scored, in words alone, to follow the player's name; empty for a bust
    picture: str | None  # for the corner of the scorepad


class Section(NamedTuple):
    title: str
    text: str


class Presenter(Protocol[S_contra]):
    title: str
    icon: str
    pitch: str  # the game in a sentence
    colour: int
    mascot: str  # a picture's name
    corner_picture: bool  # whether the scorepad has room for one
    keeps_dice: bool
    kinds: Mapping[str, str]  # the name of each kind of throw
    odds_note: str

    def throw(self, event: Event, keep: str, emojis: Emojis) -> Throw:
        """`keep` is what the player is about to keep from it, if they have the choice."""

    def rare_throw(self, outcome: str, odds: str) -> str:
        """A throw with its rarity, and what that is the rarity of."""

    def bust(self, event: Event) -> str:
        """What a bust did to its player, to follow their name."""

    def total(self, state: S_contra, keep: str) -> int:
        """What staying now would bank."""

    def label(self, state: S_contra, action: Action) -> str:
        """For a button. It begins with the action's verb."""

    def keep_label(self, state: S_contra, keep: str) -> str: ...

    def past(self, state: S_contra, action: Action) -> str:
        """Such as "stayed on 12"."""

    def instead(self, state: S_contra, action: Action) -> str:
        """Such as "rolling"."""

    def card(self, house: frozenset[str], emojis: Emojis) -> Sequence[Section]:
        """The rules, with scores and odds."""
