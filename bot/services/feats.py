"""Lists the feats, and finds those that a player did in a game. To add one, add it to FEATS."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.games.chickens import Chickens, ChickensState
from bot.games.pigs import OINKER, Pigs
from bot.games.rules import CONTINUE, Step
from bot.strategy.review import PlayerReview, Review
from bot.tables.players import Level
from bot.tables.table import Table
from bot.words import Message


class Performance(NamedTuple):
    """One player's part in a finished game."""

    table: Table
    seat: int
    steps: Sequence[Step]  # everyone's
    review: Review

    @property
    def judged(self) -> PlayerReview:
        return self.review.players[self.seat]

    @property
    def moves(self) -> list[Step]:
        """The player's own throws and stays."""
        return [step for step in self.steps if step.action and step.before.seat == self.seat]

    @property
    def reached_target(self) -> bool:
        return self.table.current.scores[self.seat] >= self.table.current.target

    @property
    def won(self) -> bool:
        """Whether they won by play, and not because the last rival left or ran out of time."""
        return self.table.current.winner == self.seat and (self.reached_target or self.steps[-1].action is not None)

    @property
    def won_from(self) -> float | None:
        """Their lowest win chance, if they won."""
        return min(moment[self.seat] for moment in self.review.curve) if self.won else None

    @property
    def banks(self) -> list[Step]:
        """The moves that raised their score."""
        return [step for step in self.moves if self.gain(step) > 0]

    def gain(self, step: Step) -> int:
        return step.after.scores[self.seat] - step.before.scores[self.seat]

    def threw(self, outcome: str) -> bool:
        return any(step.outcome == outcome for step in self.moves)


class Feat(NamedTuple):
    """Something rare that a person can earn once in a server."""

    key: str  # is stored, so it never changes
    title: str
    done: Callable[[Performance], bool]
    kind: str = ""  # the only game in which it can be done, if any


def _threw_six_alike(own: Performance) -> bool:
    return any(max(Counter(step.outcome).values(), default=0) >= 6 for step in own.moves)


def _won_on_a_total_taken_over(own: Performance) -> bool:
    if not (own.won and own.reached_target):
        return False
    return any(step.action == CONTINUE and step.before.turn == own.banks[-1].before.turn for step in own.moves)


def _overtook_in_the_final_round(own: Performance) -> bool:
    states = (step.before for step in own.banks)
    return own.won and any(isinstance(state, ChickensState) and state.last_turns for state in states)


def _beat_the_duchess(own: Performance) -> bool:
    return own.won and any(own.table.player_at(seat).level is Level.PERFECT for seat in own.table.threw)


def _won_without_a_bust(own: Performance) -> bool:
    full_length = own.reached_target and own.table.current.target >= own.table.rules.default_target
    return own.won and full_length and len(own.banks) == len({step.before.turn for step in own.moves})


FEATS = (
    # Translators: this and the next nine are feats. Each names a deed, on one line of a phone after a player's name.
    Feat("double_jowler", Message("A Double Leaning Jowler"), lambda own: own.threw("jowler+jowler"), Pigs.key),
    Feat("after_oinker", Message("A win after an Oinker"), lambda own: own.won and own.threw(OINKER), Pigs.key),
    Feat(
        "big_turn",
        Message("A turn of 70 or more in Pigs"),
        lambda own: any(own.gain(step) >= 70 for step in own.banks),
        Pigs.key,
    ),
    Feat("six_alike", Message("Six of a kind in one roll"), _threw_six_alike, Chickens.key),
    Feat("taken_over", Message("A win on a total taken over"), _won_on_a_total_taken_over, Chickens.key),
    Feat("final_round", Message("A win snatched in the final round"), _overtook_in_the_final_round, Chickens.key),
    Feat("comeback", Message("A win from under 5%"), lambda own: own.won_from is not None and own.won_from < 0.05),
    Feat("duchess", Message("A win over The Duchess"), _beat_the_duchess),
    Feat(
        "flawless",
        Message("20 decisions with no mistake"),
        lambda own: own.judged.choices >= 20 and not own.judged.mistakes,
    ),
    Feat("no_bust", Message("A full-length win with no bust"), _won_without_a_bust),
)


def feats_of(own: Performance) -> list[str]:
    """Return the keys of the feats that a player did. Whether the game counts for them is left to storage."""
    return [feat.key for feat in FEATS if feat.kind in ("", own.table.rules.key) and feat.done(own)]
