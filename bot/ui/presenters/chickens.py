"""Puts Pigs and Chickens into words and pictures."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType

from bot.games.chickens import (
    BUST,
    DICE,
    ONE_TRIPLE,
    ONLY_SINGLES,
    SINGLES,
    TRIPLES,
    TWO_TRIPLES,
    ChickensState,
    dice_left,
    dice_thrown,
    keeps,
    kind_chances,
    points,
)
from bot.games.rules import CONTINUE, Action, Event
from bot.strategy.chickens.smaller_keep import smaller_keep
from bot.ui.kit.text import odds, side_by_side, stacked
from bot.ui.presenters.protocol import Emojis, Page, Section, ShownThrow, SmallerKeep
from bot.words import Message, _, listed, ngettext, number, pgettext

# By how many alike are kept, which the rules limit to these.
_ALIKE: Mapping[int, Callable[[str], str]] = {
    # Translators: dice that were kept, in a list such as "three 4s and a 1". {face} is a digit.
    1: lambda face: _("a {face}", face=face),
    2: lambda face: _("two {face}s", face=face),
    3: lambda face: _("three {face}s", face=face),
    6: lambda face: _("six {face}s", face=face),
}


class ChickensPresenter:
    title: str = Message("Pigs and Chickens")
    icon = "🐔"
    pitch: str = Message(
        "Roll seven dice, keep what scores, and chicken out in time. The next player may take over where you stop."
    )
    colour = 0x3FAE7A
    mascot = "chicken"
    corner_picture = False  # seven dice need a phone's whole width
    keeps_dice = True
    odds_note: str = Message("Odds are for fair dice, and depend on how many are rolled.")
    kinds: Mapping[str, str] = MappingProxyType(
        {
            ONLY_SINGLES: Message("Only 1s or 5s"),
            ONE_TRIPLE: Message("A triple"),
            BUST: Message("Bust"),
            TWO_TRIPLES: Message("Two triples"),
        }
    )

    def show_throw(self, event: Event, keep: str, emojis: Emojis) -> ShownThrow:
        keep = keep or _best_keep(event.outcome)
        free = _left_beside(keep, event.outcome)
        dice = [emojis.get(f"kept_{face}", "") for face in keep] + [emojis.get(f"die_{face}", "") for face in free]
        heading = " ".join(dice if all(dice) else [*(f"[{face}]" for face in keep), *free])
        return ShownThrow(heading if keep else f"{heading} {emojis.get('chicken_bust', '')} {self.kinds[BUST]}", None)

    def name_throw(self, outcome: str) -> str:
        return _faces(outcome)

    def worth(self, event: Event, keep: str) -> int:
        return points(keep or _best_keep(event.outcome))

    def tell_score(self, event: Event, keep: str, who: str) -> str:
        keep = keep or _best_keep(event.outcome)
        kept = listed(_ALIKE[alike](face) for face, alike in Counter(keep).most_common())
        # Translators: {faces} is a row of digits, and {kept} is such as "three 4s and a 1".
        return _(
            "{who} rolled {faces}\n**+{points}** for {kept}",
            who=who,
            faces=_faces(event.outcome),
            points=points(keep),
            kept=kept,
        )

    def tell_bust(self, event: Event, who: str) -> str:
        if event.points:
            return _("{who} went bust, losing {points}", who=who, points=event.points)
        # Translators: nothing in their roll scored.
        return _("{who} went bust", who=who)

    def rare_throw(self, outcome: str, odds: str) -> str:
        if keep := _best_keep(outcome):
            # Translators: {odds} is the chance of a roll worth that many points or more, such as "1 in 260".
            return _("{faces} ({points} or better: {odds})", faces=_faces(outcome), points=points(keep), odds=odds)
        return _("{faces} (a bust: {odds})", faces=_faces(outcome), odds=odds)

    def total(self, state: ChickensState, keep: str) -> int:
        return state.total + points(keep)

    def label(self, state: ChickensState, action: Action) -> str:
        if not action.throws:
            return _("Stay +{points}", points=self.total(state, action.keep)) if action.keep else _("Stay")
        dice = dice_thrown(state, action)
        if action == CONTINUE:
            # Translators: a button that takes over the last player's points and the dice that they left.
            return ngettext(
                "Continue {points} · {count} die", "Continue {points} · {count} dice", dice, points=state.pot
            )
        # Translators: a button that rolls so many dice. Add no word that changes with the number, or it would jump.
        return _("Roll {dice}", dice=dice or "–")

    def keep_label(self, state: ChickensState, keep: str) -> str:
        left = dice_left(state, keep)
        # With all seven kept, the dice alone fill a phone's menu.
        rest = ngettext("{count} die left", "{count} dice left", left) if left else ""
        return side_by_side(f"{_faces(keep)} → +{number(points(keep))}", rest)

    def smaller_keep(self, state: ChickensState) -> SmallerKeep:
        if keep := smaller_keep(state):
            # Translators: a button. {faces} is a row of digits, and {dice} is how many dice are then rolled.
            return SmallerKeep(keep, _("Keep [{faces}], roll {dice}", faces=_faces(keep), dice=dice_left(state, keep)))
        # Translators: the same button, greyed out while there is no way to keep fewer dice.
        return SmallerKeep("", _("Keep fewer"))

    def choice(self, state: ChickensState, action: Action) -> str:
        if not action.keep:
            # Translators: a choice in a hint, shown beside its chance to win.
            return pgettext("choice", "Continuing") if action == CONTINUE else _("Starting fresh")
        if action.throws:
            return _("Keeping {faces} and rolling", faces=_faces(action.keep))
        return _("Keeping {faces} and staying", faces=_faces(action.keep))

    def tell_played(self, state: ChickensState, action: Action, scores: str) -> str:
        if not action.keep:
            return _tell_answer_to_offer(state, action, scores)
        faces, total = _faces(action.keep), self.total(state, action.keep)
        if not action.throws:
            # Translators: in a review. {points} is the turn total, and {scores} is such as "400–550".
            return _("Kept {faces} and stayed on {points} at {scores}", faces=faces, points=total, scores=scores)
        dice = dice_thrown(state, action)
        return ngettext(
            "Kept {faces} and rolled {count} die, risking {points}, at {scores}",
            "Kept {faces} and rolled {count} dice, risking {points}, at {scores}",
            dice,
            faces=faces,
            points=total,
            scores=scores,
        )

    def card(self, house: frozenset[str], emojis: Emojis) -> Sequence[Section]:
        def pictured(dice: str, text: str) -> str:
            return f"{''.join(emojis.get(f'die_{face}', '') for face in dice)} {text}".lstrip()

        scores = stacked(
            *(pictured(face, _("Each {face}: **{points}**", face=face, points=n)) for face, n in SINGLES.items()),
            pictured("111", _("Three 1s: **{points}**", points=TRIPLES["1"])),
            pictured("444", _("Three of another: **face × 100**")),
        )
        turn = _(
            "Roll seven dice and keep at least one that scores, or lose the turn total. "
            "Then **Roll** the rest, or **Stay** to bank."
        )
        taking_over = _("After a Stay, the next player may **Continue** with that total and the dice that were left.")
        return (
            Section(_("Your turn"), turn),
            Section(pgettext("heading in the rules", "What scores"), scores),
            Section(pgettext("heading in the rules", "Continuing"), taking_over),
        )

    def details(self, house: frozenset[str], emojis: Emojis) -> Sequence[Page]:
        busts = (
            ngettext("{count} die: {odds}", "{count} dice: {odds}", dice, odds=odds(kind_chances(dice)[BUST]))
            for dice in range(DICE, 0, -1)
        )
        fewer = _(
            "You need not keep every die that scores, and then have more to roll. "
            "The **Keep** button does that in one tap, and the menu lists every way."
        )
        scoring = stacked(
            _("Four or five alike score as three, and six or seven as two triples. Nothing else scores."),
            _("Dice from different rolls never combine. Whoever stays keeps their points, even if the next continues."),
        )
        finer_points = (
            Section(pgettext("heading in the rules", "What scores"), scoring),
            Section(_("Keeping fewer"), fewer),
            Section(_("Chance to bust"), stacked(*busts)),
        )
        differences = _(
            "• You roll **seven** dice, not six.\n"
            "• Straights and pairs score nothing extra: only 1s, 5s and triples count.\n"
            "• Four or five of a kind score as three.\n"
            "• You may **Continue** from the last player's Stay, with their points and the dice that they left."
        )
        return [
            # Translators: a button that shows the finer rules, and how likely a bust is.
            Page(_("Odds and more"), finer_points, self.odds_note),
            # Translators: a button. Farkle is a similar dice game; use the name that your readers know it by.
            Page(_("Know Farkle?"), [Section(_("What differs from Farkle"), differences)]),
        ]


def _tell_answer_to_offer(state: ChickensState, action: Action, scores: str) -> str:
    if action == CONTINUE:
        # Translators: in a review. The player took over the last player's points and dice.
        return ngettext(
            "Continued {points} with {count} die at {scores}",
            "Continued {points} with {count} dice at {scores}",
            state.pot_dice,
            points=state.pot,
            scores=scores,
        )
    return ngettext(
        "Turned down {points} with {count} die at {scores}",
        "Turned down {points} with {count} dice at {scores}",
        state.pot_dice,
        points=state.pot,
        scores=scores,
    )


def _left_beside(keep: str, roll: str) -> str:
    for face in keep:
        roll = roll.replace(face, "", 1)
    return roll


def _best_keep(roll: str) -> str:
    return next(iter(keeps(roll)), "")


def _faces(dice: str) -> str:
    return "\u00a0".join(dice)
