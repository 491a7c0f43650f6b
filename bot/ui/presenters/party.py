"""Supplies the words of Pig party, whose throws are those of Pass the Pigs."""

from collections.abc import Sequence

from bot.ui.presenters.pigs import PigsPresenter
from bot.ui.presenters.protocol import Emojis, Section
from bot.words import Message, _


class PartyPresenter(PigsPresenter):
    # Translators: the name of Pass the Pigs for a crowd.
    title: str = Message("Pig party")
    icon = "🎉"
    pitch: str = Message("I throw the pigs for everyone at once. Press **Stay** to bank before they let you down.")
    odds_note: str = Message("Odds from 6,000 real throws (J. C. Kern, 2006).")

    def card(self, house: frozenset[str], emojis: Emojis) -> Sequence[Section]:
        _your_turn, *throws = super().card(house, emojis)
        each_round = _(
            "Everyone starts in, and each throw counts for all who are in. "
            "**Stay** banks the round's total, and you sit out the rest of the round. To roll on, do nothing."
        )
        winning = _(
            "The throw that takes someone to the target ends the party, and the highest total wins. "
            "Those tied for it get a throw each."
        )
        return (Section(_("Each round"), each_round), Section(_("Winning"), winning), *throws)
