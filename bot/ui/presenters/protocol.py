"""What the screens need to be told about a game."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from bot.games.rules import Action, Event, State

S_contra = TypeVar("S_contra", bound=State, contravariant=True)
Emojis = Mapping[str, str]  # markup by picture name; any of them may be missing


class ShownThrow(NamedTuple):
    heading: str
    picture: str | None  # for the corner of the scorepad


class SmallerKeep(NamedTuple):
    keep: str  # empty if there is none
    label: str  # for its button


class Section(NamedTuple):
    title: str
    text: str


class Presenter(Protocol[S_contra]):
    """Its attributes are Messages, and its methods give whole texts in the current language.

    `who` is a player's name, ready to show.
    """

    title: str
    icon: str
    pitch: str  # the game in a sentence
    colour: int
    mascot: str  # a picture's name
    corner_picture: bool  # whether the scorepad has room for one
    keeps_dice: bool
    kinds: Mapping[str, str]  # the name of each kind of throw
    odds_note: str

    def show_throw(self, event: Event, keep: str, emojis: Emojis) -> ShownThrow:
        """`keep` is what the player is about to keep from it, if they have the choice."""

    def name_throw(self, outcome: str) -> str:
        """Without pictures: "Snouter + Trotter"."""

    def worth(self, event: Event, keep: str) -> int:
        """What a throw that scored adds to the turn total."""

    def tell_score(self, event: Event, keep: str, who: str) -> str:
        """How a throw scored, in words alone: "Ann scored +5 for one pig"."""

    def tell_bust(self, event: Event, who: str) -> str:
        """What a bust did to its player: "Ann pigged out and lost 12"."""

    def rare_throw(self, outcome: str, odds: str) -> str:
        """A throw with its rarity, and what that is the rarity of."""

    def total(self, state: S_contra, keep: str) -> int:
        """What staying now would bank."""

    def label(self, state: S_contra, action: Action) -> str:
        """For a button. It begins with the action's verb, and Roll's keeps its width. The action may be illegal."""

    def keep_label(self, state: S_contra, keep: str) -> str: ...

    def smaller_keep(self, state: S_contra) -> SmallerKeep:
        """Fewer dice than usual to keep and roll on from. Asked only of a game that keeps dice."""

    def choice(self, state: S_contra, action: Action) -> str:
        """An action in a list of those to choose from: "Rolling"."""

    def tell_played(self, state: S_contra, action: Action, scores: str) -> str:
        """A decision that was made: "Stayed on 12 at 40–55"."""

    def card(self, house: frozenset[str], emojis: Emojis) -> Sequence[Section]:
        """The rules, with scores and odds."""
