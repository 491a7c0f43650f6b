"""The rules of Pass the Pigs."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, product
from typing import NamedTuple

from bot.games.dice import Dice
from bot.games.rules import ROLL, STAY, Action, Event, Events, Happened, HouseRule, IllegalMove, State
from bot.words import Message


class Position(NamedTuple):
    """One way that a pig can land."""

    points: int
    times_seen: int


# Counts from J. C. Kern, "Pig Data and Bayesian Inference on Multinomial Probabilities" (2006).
POSITIONS = {
    "dot": Position(0, 3607),
    "plain": Position(0, 4180),
    "razorback": Position(5, 2674),
    "trotter": Position(5, 1057),
    "snouter": Position(10, 363),
    "jowler": Position(15, 73),
}
OINKER, PIGGYBACK, PIG_OUT, SIDER = "oinker", "piggyback", "pig_out", "sider"
PIGGYBACK_RULE = HouseRule(
    "piggyback",
    Message("Piggy Back"),
    Message("One pig on top of the other puts you out of the game"),
    Message("No pig ever lands on the other"),
    True,
)

# Piggy Back is 1 in 10,000 and Oinker 23 in 6,000: whole numbers of 30,000 tickets.
_TICKETS, _PIGGYBACK_TICKETS, _OINKER_TICKETS = 30_000, 3, 115
_NAMES = tuple(POSITIONS)
_CUMULATIVE = tuple(accumulate(position.times_seen for position in POSITIONS.values()))


def _score(first: str, second: str) -> int:
    single = POSITIONS[first].points
    if first == second:
        return 4 * single or 1
    return single + POSITIONS[second].points


POINTS = {f"{first}+{second}": _score(first, second) for first, second in product(POSITIONS, repeat=2)}


def positions(outcome: str) -> list[str]:
    """Return how the two pigs landed, the higher-scoring first. The list is empty if they touched."""
    return sorted(outcome.split("+"), key=_NAMES.index, reverse=True) if outcome in POINTS else []


@cache
def outcome_chances(piggyback: bool) -> Mapping[str, float]:
    """Return the chance of each outcome of a throw."""
    touching = {OINKER: _OINKER_TICKETS / _TICKETS} | ({PIGGYBACK: _PIGGYBACK_TICKETS / _TICKETS} if piggyback else {})
    apart = (1 - sum(touching.values())) / _CUMULATIVE[-1] ** 2
    return touching | {
        f"{first}+{second}": apart * POSITIONS[first].times_seen * POSITIONS[second].times_seen
        for first, second in product(POSITIONS, repeat=2)
    }


def kind_of(outcome: str) -> str:
    """Return the kind of a throw, as players name it: the order of the pigs and which side is up do not count."""
    if outcome not in POINTS:
        return outcome
    standing = [name for name in positions(outcome) if POSITIONS[name].points]
    return "+".join(standing) or (SIDER if POINTS[outcome] else PIG_OUT)


@cache
def kind_chances(piggyback: bool) -> Mapping[str, float]:
    """Return the chance of each kind of throw."""
    chances: defaultdict[str, float] = defaultdict(float)
    for outcome, chance in outcome_chances(piggyback).items():
        chances[kind_of(outcome)] += chance
    return dict(chances)


class Pigs:
    """Implements Rules for Pass the Pigs."""

    key = "pigs"
    version = 1
    default_target = 100
    targets: Sequence[int] = (50, 100, 200)
    house_rules: tuple[HouseRule, ...] = (PIGGYBACK_RULE,)

    def start(self, target: int, house: frozenset[str], seats: int, first: int) -> State:
        return State(target=target, house=house, scores=(0,) * seats, seat=first)

    def actions(self, state: State) -> tuple[Action, ...]:
        if state.winner is not None:
            return ()
        return (ROLL, STAY) if state.total else (ROLL,)

    def draw(self, state: State, action: Action, dice: Dice) -> str:
        ticket = dice.below(_TICKETS)
        if ticket < _OINKER_TICKETS:
            return OINKER
        if ticket < _OINKER_TICKETS + _PIGGYBACK_TICKETS and PIGGYBACK_RULE.key in state.house:
            return PIGGYBACK
        return "+".join(_NAMES[bisect(_CUMULATIVE, dice.below(_CUMULATIVE[-1]))] for _ in range(2))

    def apply(self, state: State, action: Action, outcome: str) -> tuple[State, Events]:
        if action not in self.actions(state):
            raise IllegalMove(f"{action.token} is not allowed now")
        if outcome not in (outcome_chances(PIGGYBACK_RULE.key in state.house) if action.throws else ("",)):
            raise IllegalMove(f"{outcome!r} is not an outcome of {action.token}")
        seat, banked = state.seat, state.scores[state.seat]
        if action == STAY:
            return _end_turn(state, banked + state.total), (Event(Happened.BANKED, seat, state.total),)
        if outcome == PIGGYBACK:
            return self.remove(state, seat), (Event(Happened.BUSTED, seat, state.total, outcome),)
        if outcome == OINKER:
            return _end_turn(state, 0), (Event(Happened.BUSTED, seat, banked + state.total, outcome),)
        if not POINTS[outcome]:
            return self.skip(state), (Event(Happened.BUSTED, seat, state.total, outcome),)
        total, scored = state.total + POINTS[outcome], Event(Happened.SCORED, seat, POINTS[outcome], outcome)
        if banked + total >= state.target:
            won = replace(state, scores=state.scores_with(banked + total), total=0, winner=seat)
            return won, (scored, Event(Happened.WON, seat, total))
        return replace(state, total=total), (scored,)

    def skip(self, state: State) -> State:
        return _end_turn(state, state.scores[state.seat])

    def remove(self, state: State, seat: int) -> State:
        state = replace(state, out=(*state.out, seat))
        if seat == state.seat:
            state = self.skip(state)
        return replace(state, winner=state.seat, total=0) if len(state.playing) == 1 else state

    def bust_chance(self, state: State, action: Action) -> float:
        odds = self.odds(state, action)
        return odds[PIG_OUT] + odds[OINKER] + odds.get(PIGGYBACK, 0)

    def odds(self, state: State, action: Action) -> Mapping[str, float]:
        return kind_chances(PIGGYBACK_RULE.key in state.house)

    def kind_of(self, outcome: str) -> str:
        return kind_of(outcome)

    def rarity(self, outcome: str) -> float:
        return kind_chances(True)[kind_of(outcome)]


def _end_turn(state: State, score: int) -> State:
    return replace(state, scores=state.scores_with(score), seat=state.next_seat, total=0, turn=state.turn + 1)
