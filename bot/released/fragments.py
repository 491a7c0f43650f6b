"""The released ways of getting parts of English sentences, cut from the whole sentences that replaced them."""

from typing import Any, NamedTuple

from bot.games.rules import Action, Event, Happened, State
from bot.ui.presenters.protocol import Emojis, Presenter
from bot.words import ENGLISH, speaking


class Throw(NamedTuple):
    heading: str
    scoring: str  # to follow the player's name; empty for a bust
    picture: str | None


class Fragments(Presenter[Any]):
    """Lends these methods to the released presenters."""

    def throw(self, event: Event, keep: str, emojis: Emojis) -> Throw:
        with speaking(ENGLISH):
            shown = self.show_throw(event, keep, emojis)
            scoring = "" if event.kind is Happened.BUSTED else self.tell_score(event, keep, who="").lstrip()
        return Throw(shown.heading, scoring, shown.picture)

    def bust(self, event: Event) -> str:
        with speaking(ENGLISH):
            return self.tell_bust(event, who="").lstrip()

    def past(self, state: State, action: Action) -> str:
        with speaking(ENGLISH):
            return self.tell_played(state, action, scores="").removesuffix(" at ").lower()

    def instead(self, state: State, action: Action) -> str:
        with speaking(ENGLISH):
            return self.choice(state, action).lower()


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
