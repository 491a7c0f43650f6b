"""Supplies the words and pictures of Pass the Pigs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.games.pigs import (
    OINKER,
    PIG_OUT,
    PIGGYBACK,
    PIGGYBACK_RULE,
    POINTS,
    POSITIONS,
    SIDER,
    kind_chances,
    kind_of,
    positions,
)
from bot.games.rules import Action, Event, State
from bot.ui.kit.text import odds, side_by_side, stacked
from bot.ui.presenters.protocol import Emojis, Page, Section, ShownThrow, SmallerKeep
from bot.words import Message, _


class _Pose(NamedTuple):
    name: str
    short_name: str  # used in a pair, where two long names would wrap
    double: str
    meaning: str


_STANDING = {
    # Translators: this and the next are the ways a pig can land. Keep to your glossary.
    "razorback": _Pose(Message("Razorback"), Message("Razorback"), Message("Double Razorback"), Message("on its back")),
    "trotter": _Pose(Message("Trotter"), Message("Trotter"), Message("Double Trotter"), Message("on its feet")),
    "snouter": _Pose(Message("Snouter"), Message("Snouter"), Message("Double Snouter"), Message("on its snout")),
    "jowler": _Pose(
        Message("Leaning Jowler"), Message("Jowler"), Message("Double Leaning Jowler"), Message("on one ear")
    ),
}
_OTHER_KINDS = {
    SIDER: Message("Sider"),
    PIG_OUT: Message("Pig Out"),
    OINKER: Message("Oinker"),
    PIGGYBACK: Message("Piggy Back"),
}


def _kind_name(kind: str) -> str:
    if kind in _OTHER_KINDS:
        return _OTHER_KINDS[kind]
    first, *others = (_STANDING[position] for position in kind.split("+"))
    if not others:
        return first.name
    if others == [first]:
        return first.double
    # Translators: two pigs that landed differently, such as "Snouter + Trotter".
    return Message("{first} + {second}", first=first.short_name, second=others[0].short_name)


def _pictures(pigs: Iterable[str], emojis: Emojis) -> str:
    return "".join(emojis.get(f"pig_{pig}", "") for pig in pigs)


class PigsPresenter:
    title: str = Message("Pass the Pigs")
    icon = "🐷"
    pitch: str = Message("Throw two pigs and score how they land. Stop before they let you down.")
    colour = 0xF48FB1
    mascot = "pig_trotter"
    corner_picture = True
    keeps_dice = False
    odds_note: str = Message("Odds from 6,000 real throws (J. C. Kern, 2006). The Piggy Back rate is our own choice.")

    def __init__(self) -> None:
        chances = kind_chances(True)
        self.kinds: Mapping[str, str] = {kind: _kind_name(kind) for kind in sorted(chances, key=lambda k: -chances[k])}

    def show_throw(self, event: Event, keep: str, emojis: Emojis) -> ShownThrow:
        pigs = positions(event.outcome)
        heading = f"{_pictures(pigs or [event.outcome], emojis)} {self.name_throw(event.outcome)}".lstrip()
        picture = "_".join(("pair", *pigs)) if pigs else f"pig_{event.outcome}"
        return ShownThrow(heading, picture)

    def name_throw(self, outcome: str) -> str:
        return str(self.kinds[kind_of(outcome)])

    def worth(self, event: Event, keep: str) -> int:
        return event.points

    def tell_score(self, event: Event, keep: str, who: str) -> str:
        (first, second), points = positions(event.outcome), POINTS[event.outcome]
        if first == second and first in _STANDING:
            return _("{who} scored **+{points}** for a double", who=who, points=points)
        if first == second:
            return _("{who} scored **+{points}** for matching sides", who=who, points=points)
        if second in _STANDING:
            one, other = POSITIONS[first].points, POSITIONS[second].points
            return _("{who} scored {one} + {other} = **+{points}**", who=who, one=one, other=other, points=points)
        return _("{who} scored **+{points}** for one pig", who=who, points=points)

    def tell_bust(self, event: Event, who: str) -> str:
        if event.outcome == PIGGYBACK:
            return _("{who} is out: Piggy Back!", who=who)
        if event.outcome == OINKER and event.points:
            return _("{who} lost all {points} to an Oinker", who=who, points=event.points)
        if event.outcome == OINKER:
            return _("{who} threw an Oinker", who=who)
        if event.points:
            return _("{who} pigged out and lost {points}", who=who, points=event.points)
        # Translators: they threw a Pig Out, which ends the turn.
        return _("{who} pigged out", who=who)

    def rare_throw(self, outcome: str, odds: str) -> str:
        return f"{self.name_throw(outcome)} ({odds})"

    def total(self, state: State, keep: str) -> int:
        return state.total

    def label(self, state: State, action: Action) -> str:
        if action.throws:
            # Translators: a button that throws the pigs.
            return _("Roll")
        # Translators: a button that ends the turn and banks its points.
        return _("Stay +{points}", points=state.total) if state.total else _("Stay")

    def keep_label(self, state: State, keep: str) -> str:
        return ""

    def smaller_keep(self, state: State) -> SmallerKeep:
        return SmallerKeep("", "")

    def choice(self, state: State, action: Action) -> str:
        # Translators: a choice in a hint, shown beside its chance to win.
        return _("Rolling") if action.throws else _("Staying")

    def tell_played(self, state: State, action: Action, scores: str) -> str:
        if action.throws:
            # Translators: in a review. {points} is the turn total, and {scores} is such as "40–55".
            return _("Rolled, risking {points}, at {scores}", points=state.total, scores=scores)
        return _("Stayed on {points} at {scores}", points=state.total, scores=scores)

    def card(self, house: frozenset[str], emojis: Emojis) -> Sequence[Section]:
        def entry(kind: str, effect: str, *pigs: str) -> str:
            return f"{_pictures(pigs, emojis)} {side_by_side(self.kinds[kind], effect)}".lstrip()

        scores = [entry(SIDER, _("**1** for the pair"), "dot", "dot")]
        for pig in _STANDING:
            # Translators: what one pig in this position scores, and what two do.
            worth = _(
                "**{points}**, or **{double}** for two", points=POSITIONS[pig].points, double=POINTS[f"{pig}+{pig}"]
            )
            scores.append(entry(pig, worth, pig))
        busts = [entry(PIG_OUT, _("Lose the turn total"), "dot", "plain"), entry(OINKER, _("Lose every point"), OINKER)]
        if PIGGYBACK_RULE.key in house:
            busts.append(entry(PIGGYBACK, _("Out of the game"), PIGGYBACK))
        turn = _(
            "**Roll** as often as you dare, then **Stay** to bank the turn total. Reaching the target wins at once."
        )
        # Translators: how two pigs that landed differently score. It must fit one line of a phone.
        mixed = _("Two pigs add up; one on its side is 0.")
        return Section(_("Your turn"), turn), Section(_("Scores"), stacked(mixed, *scores, *busts))

    def details(self, house: frozenset[str], emojis: Emojis) -> Sequence[Page]:
        chances = kind_chances(PIGGYBACK_RULE.key in house)
        throws = sum(position.times_seen for position in POSITIONS.values())

        def entry(kind: str, meaning: str, detail: str, *pigs: str) -> str:
            return f"{_pictures(pigs, emojis)} **{self.kinds[kind]}**, {meaning}\n{detail}".lstrip()

        def pair(kind: str, meaning: str, effect: str, *pigs: str) -> str:
            return entry(kind, meaning, side_by_side(effect, odds(chances[kind])), *pigs)

        scores = [pair(SIDER, _("both dots up, or both down"), _("**1** for the pair"), "dot", "dot")]
        for pig, pose in _STANDING.items():
            (points, seen), double = POSITIONS[pig], POINTS[f"{pig}+{pig}"]
            # Translators: what one pig in this position scores, what two do, and each pig's chance to land so.
            detail = _(
                "**{points}**, or **{double}** for two · {odds} a pig",
                points=points,
                double=double,
                odds=odds(seen / throws),
            )
            scores.append(entry(pig, pose.meaning, detail, pig))
        busts = [
            pair(PIG_OUT, _("one dot up, one down"), _("Lose the turn total"), "dot", "plain"),
            pair(OINKER, _("the pigs touch"), _("Lose every point"), OINKER),
        ]
        if PIGGYBACK in chances:
            busts.append(pair(PIGGYBACK, _("one on top"), _("Out of the game"), PIGGYBACK))
        sections = Section(_("Scores"), stacked(*scores)), Section(_("Busts"), stacked(*busts))
        # Translators: a button that shows how each throw looks, what it scores and how likely it is.
        return [Page(_("Throws and odds"), sections, self.odds_note)]
