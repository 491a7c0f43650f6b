"""Pigs and Chickens in words and pictures."""

from collections import Counter
from collections.abc import Mapping, Sequence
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
from bot.ui.kit.text import count, odds
from bot.ui.presenters.protocol import Emojis, Section, Throw


class ChickensPresenter:
    title = "Pigs and Chickens"
    icon = "🐔"
    pitch = "Roll seven dice, keep what scores, and chicken out in time. The next player may take over where you stop."
    colour = 0x3FAE7A
    mascot = "chicken"
    corner_picture = False  # seven dice need a phone's whole width
    keeps_dice = True
    odds_note = "Odds are for fair dice, and depend on how many are rolled."
    kinds: Mapping[str, str] = MappingProxyType(
        {ONLY_SINGLES: "Only 1s or 5s", ONE_TRIPLE: "A triple", BUST: "Bust", TWO_TRIPLES: "Two triples"}
    )

    def throw(self, event: Event, keep: str, emojis: Emojis) -> Throw:
        keep = keep or next(iter(keeps(event.outcome)), "")
        free = "".join((Counter(event.outcome) - Counter(keep)).elements())
        dice = [emojis.get(f"kept_{face}", "") for face in keep] + [emojis.get(f"die_{face}", "") for face in free]
        heading = " ".join(dice if all(dice) else [*(f"[{face}]" for face in keep), *free])
        if not keep:
            return Throw(f"{heading} {emojis.get('chicken_bust', '')} Bust", "", None)
        return Throw(heading, f"rolled {_faces(event.outcome)}\n**+{points(keep):,}** for {_parts(keep)}", None)

    def rare_throw(self, outcome: str, odds: str) -> str:
        worth = f"{points(keeps(outcome)[0]):,} or better" if keeps(outcome) else "a bust"
        return f"{_faces(outcome)} ({worth}: {odds})"

    def bust(self, event: Event) -> str:
        return f"bust on {_faces(event.outcome)}" + (f" and lost {event.points:,}" if event.points else "")

    def total(self, state: ChickensState, keep: str) -> int:
        return state.total + points(keep)

    def label(self, state: ChickensState, action: Action) -> str:
        if not action.throws:
            return f"Stay +{self.total(state, action.keep):,}"
        dice = _dice(dice_thrown(state, action))
        return f"Continue {state.pot:,} · {dice}" if action == CONTINUE else f"Roll {dice}"

    def keep_label(self, state: ChickensState, keep: str) -> str:
        left = dice_left(state, keep)
        return f"{_faces(keep)} → +{points(keep):,} · {_dice(left) if left else 'no dice'} left"

    def past(self, state: ChickensState, action: Action) -> str:
        if not action.keep:
            offer = f"{state.pot:,} with {_dice(state.pot_dice)}"
            return f"continued {offer}" if action == CONTINUE else f"turned down {offer}"
        then = f"rolled {_dice(dice_thrown(state, action))}" if action.throws else "stayed"
        return f"kept {_faces(action.keep)} and {then} on {self.total(state, action.keep):,}"

    def instead(self, state: ChickensState, action: Action) -> str:
        if not action.keep:
            return "continuing" if action == CONTINUE else "starting fresh"
        return f"keeping {_faces(action.keep)} and {'rolling' if action.throws else 'staying'}"

    def card(self, house: frozenset[str], emojis: Emojis) -> Sequence[Section]:
        def line(dice: str, words: str, worth: str) -> str:
            return f"{''.join(emojis.get(f'die_{face}', '') for face in dice)} {words}: **{worth}**".lstrip()

        scores = [line(face, f"Each {face}", str(worth)) for face, worth in SINGLES.items()]
        scores += [line("111", "Three 1s", f"{TRIPLES['1']:,}"), line("444", "Three of another", "face × 100")]
        scores.append("Four or five alike score as three, and six or seven as two triples. Nothing else scores.")
        turn = (
            "Roll seven dice and keep at least one that scores. Then **Roll** the rest, or **Stay** to bank. "
            "A roll with nothing to keep loses the turn total. Dice from different rolls never combine."
        )
        taking_over = (
            "After a Stay, the next player may **Continue** with that whole total and the dice that were left, "
            "or start fresh. Whoever stayed keeps their points."
        )
        busts = "\n".join(f"{_dice(dice)}: {odds(kind_chances(dice)[BUST])}" for dice in range(DICE, 0, -1))
        return (
            Section("Your turn", turn),
            Section("Scores", "\n".join(scores)),
            Section("Continuing", taking_over),
            Section("Chance to bust", busts),
        )


def _faces(dice: str) -> str:
    return "\u00a0".join(dice)


def _dice(number: int) -> str:
    return count(number, "die", "dice")


def _parts(keep: str) -> str:
    """Such as "three 4s and a 1", the triples first."""
    words = {1: "a", 2: "two", 3: "three", 6: "six"}
    parts = [f"{words[n]} {face}{'s' if n > 1 else ''}" for face, n in Counter(keep).most_common()]
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
