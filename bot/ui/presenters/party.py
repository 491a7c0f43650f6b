"""Supplies the words of Pig party, whose throws are those of Pass the Pigs."""

from collections.abc import Sequence

from bot.ui.kit.text import stacked
from bot.ui.presenters.pigs import PigsPresenter
from bot.ui.presenters.protocol import Emojis, Section
from bot.words import Message, _

_NOT_THE_BOXED_GAME = Message("These are my own rules, not those of the boxed game Pig Party.")


class PartyPresenter(PigsPresenter):
    # Translators: the name of Pass the Pigs for a crowd.
    title: str = Message("Pig party")
    icon = "🎉"
    pitch: str = Message("I throw the pigs for everyone at once. Press **Stay** to bank before they let you down.")
    odds_note: str = Message("Odds from 6,000 real throws (J. C. Kern, 2006).")

    def card(self, house: frozenset[str], emojis: Emojis) -> Sequence[Section]:
        each_round = _(
            "I throw for everyone who is in. **Stay** banks the round's total, and you sit out the round. "
            "To roll on, do nothing: a Pig Out then costs you that total, and an Oinker everything."
        )
        winning = _("It ends when anyone reaches the target. The highest total wins, and ties get a throw each.")
        coming_and_going = _(
            "Latecomers play from the next round, at 0. Leaving is for good. "
            "After three rounds without a press, it ends with no result."
        )
        return (
            Section(_("Each round"), each_round),
            Section(_("Winning"), winning),
            Section(_("Coming and going"), stacked(coming_and_going, f"*{_NOT_THE_BOXED_GAME}*")),
        )
