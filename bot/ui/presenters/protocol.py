"""Defines the words and pictures that each game supplies to the screens."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from bot.games.rules import Action, Event, State

S_contra = TypeVar("S_contra", bound=State, contravariant=True)
Emojis = Mapping[str, str]  # emoji markup by picture name; any may be missing


class ShownThrow(NamedTuple):
    heading: str
    picture: str | None  # the name of the scorepad's thumbnail


class SmallerKeep(NamedTuple):
    keep: str  # the dice to keep; empty if there is no smaller keep
    label: str  # for its button


class Section(NamedTuple):
    title: str
    text: str


class Page(NamedTuple):
    """A further page of a game's rules."""

    label: str  # of the button that opens it
    sections: Sequence[Section]
    note: str = ""  # for its footer


class Presenter(Protocol[S_contra]):
    """Describes one game to its players.

    Its texts are translatable Messages, and its methods return text in the current language. `who` is a player's name,
    already escaped. `keep` is the dice that the player is about to keep, or empty in a game without that choice.
    """

    title: str
    icon: str
    pitch: str  # the game in a sentence
    colour: int
    mascot: str  # a picture's name
    corner_picture: bool  # whether the scorepad has a thumbnail
    keeps_dice: bool
    kinds: Mapping[str, str]  # the name of each kind of throw
    odds_note: str

    def show_throw(self, event: Event, keep: str, emojis: Emojis) -> ShownThrow:
        """Return the heading and the picture that show a throw on the scorepad."""

    def name_throw(self, outcome: str) -> str:
        """Name a throw without pictures, as in "Snouter + Trotter"."""

    def worth(self, event: Event, keep: str) -> int:
        """Return the points that a scoring throw adds to the turn total."""

    def tell_score(self, event: Event, keep: str, who: str) -> str:
        """Describe how a throw scored, as in "Ann scored +5 for one pig"."""

    def tell_bust(self, event: Event, who: str) -> str:
        """Describe what a bust cost, as in "Ann pigged out and lost 12"."""

    def rare_throw(self, outcome: str, odds: str) -> str:
        """Describe a rare throw with its `odds`, which are such as "1 in 500"."""

    def total(self, state: S_contra, keep: str) -> int:
        """Return the points that staying now would bank."""

    def label(self, state: S_contra, action: Action) -> str:
        """Return the label of an action's button, even if the action is illegal now.

        It begins with the action's verb. Roll's label keeps one width, so that the buttons do not shift.
        """

    def keep_label(self, state: S_contra, keep: str) -> str: ...

    def smaller_keep(self, state: S_contra) -> SmallerKeep:
        """Return the Keep button's offer: fewer dice to keep before rolling. Called only if `keeps_dice`."""

    def choice(self, state: S_contra, action: Action) -> str:
        """Name an action in a hint or a review, as in "Rolling"."""

    def tell_played(self, state: S_contra, action: Action, scores: str) -> str:
        """Describe a move for a review, as in "Stayed on 12 at 40–55". `scores` is that formatted "40–55"."""

    def card(self, house: frozenset[str], emojis: Emojis) -> Sequence[Section]:
        """Return the first page of the rules, which says how to play and score under these house rules."""

    def details(self, house: frozenset[str], emojis: Emojis) -> Sequence[Page]:
        """Return the pages of the rules that are a tap away, such as the odds."""
