"""Pass the Pigs in words and pictures."""

from collections.abc import Mapping, Sequence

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
from bot.ui.kit.text import odds
from bot.ui.presenters.protocol import Emojis, Section, Throw

_STANDING = {
    "razorback": ("Razorback", "on its back"),
    "trotter": ("Trotter", "on its feet"),
    "snouter": ("Snouter", "on its snout"),
    "jowler": ("Leaning Jowler", "on one ear"),
}
_OTHER_KINDS = {SIDER: "Sider", PIG_OUT: "Pig Out", OINKER: "Oinker", PIGGYBACK: "Piggy Back"}


def _kind_name(kind: str) -> str:
    if kind in _OTHER_KINDS:
        return _OTHER_KINDS[kind]
    names = [_STANDING[position][0] for position in kind.split("+")]
    if names[1:] == names[:1]:
        return f"Double {names[0]}"
    return " + ".join(name.split()[-1] for name in names) if names[1:] else names[0]  # two long names would wrap


class PigsPresenter:
    title = "Pass the Pigs"
    icon = "🐷"
    pitch = "Throw two pigs and score how they land. Stop before they let you down."
    colour = 0xF48FB1
    mascot = "pig_trotter"
    corner_picture = True
    keeps_dice = False
    odds_note = "Odds from 6,000 real throws (J. C. Kern, 2006). The Piggy Back rate is our own choice."

    def __init__(self) -> None:
        chances = kind_chances(True)
        self.kinds: Mapping[str, str] = {kind: _kind_name(kind) for kind in sorted(chances, key=lambda k: -chances[k])}

    def throw(self, event: Event, keep: str, emojis: Emojis) -> Throw:
        pigs = positions(event.outcome)
        pictured = "".join(emojis.get(f"pig_{pig}", "") for pig in pigs or [event.outcome])
        heading = f"{pictured} {self.kinds[kind_of(event.outcome)]}".lstrip()
        picture = "_".join(("pair", *pigs)) if pigs else f"pig_{event.outcome}"
        return Throw(heading, _scoring(pigs, POINTS.get(event.outcome, 0)), picture)

    def rare_throw(self, outcome: str, odds: str) -> str:
        return f"{self.kinds[kind_of(outcome)]} ({odds})"

    def bust(self, event: Event) -> str:
        if event.outcome == PIGGYBACK:
            return "is out: Piggy Back!"
        if event.outcome == OINKER:
            return f"lost all {event.points} to an Oinker" if event.points else "threw an Oinker"
        return f"pigged out and lost {event.points}" if event.points else "pigged out"

    def total(self, state: State, keep: str) -> int:
        return state.total

    def label(self, state: State, action: Action) -> str:
        if action.throws:
            return f"Roll · risk {state.total}" if state.total else "Roll"
        return f"Stay +{state.total}"

    def keep_label(self, state: State, keep: str) -> str:
        return ""

    def past(self, state: State, action: Action) -> str:
        return f"{'rolled' if action.throws else 'stayed'} on {state.total}"

    def instead(self, state: State, action: Action) -> str:
        return "rolling" if action.throws else "staying"

    def card(self, house: frozenset[str], emojis: Emojis) -> Sequence[Section]:
        chances = kind_chances(PIGGYBACK_RULE.key in house)
        throws = sum(position.times_seen for position in POSITIONS.values())

        def line(name: str, meaning: str, detail: str, *pigs: str) -> str:
            pictured = "".join(emojis.get(f"pig_{pig}", "") for pig in pigs)
            return f"{pictured} **{name}**, {meaning}\n{detail}".lstrip()

        scores = [
            line("Sider", "both dots up, or both down", f"**1** for the pair · {odds(chances[SIDER])}", "dot", "dot")
        ]
        for pig, (name, meaning) in _STANDING.items():
            points, seen = POSITIONS[pig]
            detail = f"**{points}**, or **{POINTS[f'{pig}+{pig}']}** for two · {odds(seen / throws)} a pig"
            scores.append(line(name, meaning, detail, pig))
        busts = [
            line("Pig Out", "one dot up, one down", f"Lose the turn total · {odds(chances[PIG_OUT])}", "dot", "plain"),
            line("Oinker", "the pigs touch", f"Lose every point · {odds(chances[OINKER])}", OINKER),
        ]
        if PIGGYBACK in chances:
            busts.append(line("Piggy Back", "one on top", f"Out of the game · {odds(chances[PIGGYBACK])}", PIGGYBACK))
        turn = (
            "**Roll** as often as you dare, then **Stay** to bank the turn total. "
            "Different positions add up, and a pig on its side adds nothing. Reaching the target wins at once."
        )
        return Section("Your turn", turn), Section("Scores", "\n".join(scores)), Section("Busts", "\n".join(busts))


def _scoring(pigs: Sequence[str], points: int) -> str:
    if not points:
        return ""
    first, second = pigs
    if first == second:
        return f"scored **+{points}** for {'a double' if first in _STANDING else 'matching sides'}"
    if second in _STANDING:
        return f"scored {POSITIONS[first].points} + {POSITIONS[second].points} = **+{points}**"
    return f"scored **+{points}** for one pig"
