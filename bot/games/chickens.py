"""The rules of Pigs and Chickens. A roll or a keep is written as its faces in rising order: "1444"."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations_with_replacement, product
from math import factorial, prod

from bot.games.dice import Dice
from bot.games.rules import CONTINUE, ROLL, Action, Event, Events, Happened, HouseRule, IllegalMove, State, Verb
from bot.words import Message

DICE = 7
FACES = "123456"
STEP = 50  # every score is a multiple of this
SINGLES = {"1": 100, "5": 50}
TRIPLES = {face: 1000 if face == "1" else 100 * int(face) for face in FACES}
BUST, ONLY_SINGLES, ONE_TRIPLE, TWO_TRIPLES = "bust", "singles", "triple", "two_triples"

HOT_DICE = HouseRule(
    "hot_dice",
    Message("Hot dice"),
    Message("Keep all seven dice and you may roll all seven again"),
    Message("Keeping the last die banks the turn"),
    False,
)
FINAL_ROUND = HouseRule(
    "final_round",
    Message("Final round"),
    Message("Once someone banks the target, the rest get a last turn"),
    Message("Reaching the target wins at once"),
    False,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ChickensState(State):
    roll: str = ""  # the roll to keep from; `total` does not include it yet
    pot: int = 0  # the total on offer at the start of a turn, if the last player stayed
    pot_dice: int = 0
    last_turns: tuple[int, ...] | None = None  # in the final round: the seats that have yet to finish theirs
    bank_order: tuple[int, ...] = ()  # seats by their latest bank, earliest first; settles ties


@cache
def points(keep: str) -> int:
    """Return the points that a keep scores."""
    return sum(n // 3 * TRIPLES[face] + n % 3 * SINGLES.get(face, 0) for face, n in Counter(keep).items())


@cache
def keeps(roll: str) -> tuple[str, ...]:
    """List every legal keep of a roll: the most points first, then the fewest dice. A bust has none."""
    per_face = (
        [face * n for n in ((0, 1, 2, 3, 6) if face in SINGLES else (0, 3, 6)) if n <= roll.count(face)]
        for face in FACES
    )
    legal = filter(None, map("".join, product(*per_face)))
    return tuple(sorted(legal, key=lambda keep: (-points(keep), len(keep), keep)))


@cache
def rolls(dice: int) -> Mapping[str, int]:
    """Map each distinct roll of so many dice to its number of orderings among the 6 ** dice."""
    return {
        "".join(faces): factorial(dice) // prod(map(factorial, Counter(faces).values()))
        for faces in combinations_with_replacement(FACES, dice)
    }


@cache
def kind_of(roll: str) -> str:
    """Classify a roll as a bust, only singles, one triple or two triples."""
    triples = sum(roll.count(face) // 3 for face in FACES)
    if triples:
        return TWO_TRIPLES if triples == 2 else ONE_TRIPLE
    return ONLY_SINGLES if any(face in roll for face in SINGLES) else BUST


@cache
def kind_chances(dice: int) -> Mapping[str, float]:
    """Return the chance of each kind of roll with so many dice."""
    ways: defaultdict[str, int] = defaultdict(int)
    for roll, orderings in rolls(dice).items():
        ways[kind_of(roll)] += orderings
    return {kind: count / 6**dice for kind, count in ways.items()}


def dice_left(state: ChickensState, keep: str) -> int:
    """Return how many dice are left to roll after a keep."""
    return len(state.roll) - len(keep) or (DICE if HOT_DICE.key in state.house else 0)


def dice_thrown(state: ChickensState, action: Action) -> int:
    if action == CONTINUE:
        return state.pot_dice
    return dice_left(state, action.keep) if action.keep else DICE


@cache
def _keep_actions(roll: str, hot_dice: bool) -> tuple[Action, ...]:
    return tuple(
        Action(verb, keep)
        for keep in keeps(roll)
        for verb in (Verb.ROLL, Verb.STAY)
        if verb is Verb.STAY or hot_dice or keep != roll
    )


@cache
def _chance_of_at_least(dice: int, worth: int) -> float:
    """Return the chance that a roll's best keep scores at least `worth`."""
    return sum(ways for each, ways in _ways_by_worth(dice).items() if each >= worth) / float(6**dice)


@cache
def _ways_by_worth(dice: int) -> Counter[int]:
    """Count the ordered rolls of so many dice by the points of their best keep."""
    ways: Counter[int] = Counter()
    for roll, orderings in rolls(dice).items():
        ways[_worth(roll)] += orderings
    return ways


@cache
def _worth(roll: str) -> int:
    """Return the points of a roll's best keep."""
    counts = {face: roll.count(face) for face in FACES}
    return points("".join(face * (n if n < 3 else n - n % 3) for face, n in counts.items()))


class Chickens:
    """Implements Rules for Pigs and Chickens."""

    key = "chickens"
    version = 1
    default_target = 10_000
    targets: Sequence[int] = range(500, 100_001)
    house_rules: tuple[HouseRule, ...] = (HOT_DICE, FINAL_ROUND)

    def start(self, target: int, house: frozenset[str], seats: int, first: int) -> ChickensState:
        return ChickensState(target=target, house=house, scores=(0,) * seats, seat=first)

    def actions(self, state: ChickensState) -> tuple[Action, ...]:
        if state.winner is not None:
            return ()
        if state.roll:
            return _keep_actions(state.roll, HOT_DICE.key in state.house)
        return (ROLL, CONTINUE) if state.pot else (ROLL,)

    def draw(self, state: ChickensState, action: Action, dice: Dice) -> str:
        return "".join(sorted(FACES[dice.below(6)] for _ in range(dice_thrown(state, action))))

    def apply(self, state: ChickensState, action: Action, outcome: str) -> tuple[ChickensState, Events]:
        if action not in self.actions(state):
            raise IllegalMove(f"{action.token} is not allowed now")
        if outcome not in rolls(dice_thrown(state, action) if action.throws else 0):
            raise IllegalMove(f"{outcome!r} is not an outcome of {action.token}")
        total = state.pot if action == CONTINUE else state.total + points(action.keep)
        if not action.throws:
            return _bank(state, total, dice_left(state, action.keep))
        took_over = (Event(Happened.TOOK_OVER, state.seat, total),) if action == CONTINUE else ()
        if not keeps(outcome):
            return _end_turn(state), (*took_over, Event(Happened.BUSTED, state.seat, total, outcome, action.keep))
        after, events = _without_a_choice(replace(state, total=total, roll=outcome, pot=0, pot_dice=0))
        return after, (*took_over, Event(Happened.SCORED, state.seat, _worth(outcome), outcome, action.keep), *events)

    def skip(self, state: ChickensState) -> ChickensState:
        return _end_turn(state)

    def remove(self, state: ChickensState, seat: int) -> ChickensState:
        state = replace(state, out=(*state.out, seat), last_turns=_without(state.last_turns, seat))
        if len(state.playing) == 1:
            return _won(state, state.playing[0])
        return _end_turn(state) if seat == state.seat else state

    def bust_chance(self, state: ChickensState, action: Action) -> float:
        return self.odds(state, action)[BUST]

    def odds(self, state: ChickensState, action: Action) -> Mapping[str, float]:
        return kind_chances(dice_thrown(state, action))

    def kind_of(self, outcome: str) -> str:
        return kind_of(outcome)

    def rarity(self, outcome: str) -> float:
        """Return the chance that as many dice score at least as much or, for a bust, that they bust."""
        worth = _worth(outcome)
        return _chance_of_at_least(len(outcome), worth) if worth else kind_chances(len(outcome))[BUST]


def _without_a_choice(state: ChickensState) -> tuple[ChickensState, Events]:
    """Play out a scoring roll that leaves nothing to decide: it wins, or its only keep is the last of the dice."""
    best, *others = keeps(state.roll)
    total = state.total + points(best)
    score = state.scores[state.seat] + total
    if score >= state.target and FINAL_ROUND.key not in state.house:
        won = _won(replace(state, scores=state.scores_with(score)), state.seat)
        return won, (Event(Happened.WON, state.seat, total),)
    if not others and not dice_left(state, best):
        return _bank(state, total, 0)
    return state, ()


def _bank(state: ChickensState, total: int, dice: int) -> tuple[ChickensState, Events]:
    """Bank the total and end the turn, leaving the total on offer if any dice are left."""
    seat = state.seat
    events: Events = (Event(Happened.BANKED, seat, total),)
    order = (*(other for other in state.bank_order if other != seat), seat)
    state = replace(state, scores=state.scores_with(state.scores[seat] + total), bank_order=order)
    if state.scores[seat] >= state.target and state.last_turns is None:
        state = replace(state, last_turns=state.playing)
        events += (Event(Happened.BEGAN_FINAL_ROUND, seat, state.scores[seat]),)
    return _end_turn(state, total if dice else 0, dice), events


def _end_turn(state: ChickensState, pot: int = 0, pot_dice: int = 0) -> ChickensState:
    last_turns = _without(state.last_turns, state.seat)
    if last_turns == ():
        by_priority = (seat for seat in (*state.bank_order, *state.playing) if seat not in state.out)
        return _won(state, max(by_priority, key=state.scores.__getitem__))
    return replace(
        state,
        seat=state.next_seat,
        turn=state.turn + 1,
        total=0,
        roll="",
        pot=pot,
        pot_dice=pot_dice,
        last_turns=last_turns,
    )


def _won(state: ChickensState, seat: int) -> ChickensState:
    return replace(state, winner=seat, total=0, roll="", pot=0, pot_dice=0)


def _without(seats: tuple[int, ...] | None, seat: int) -> tuple[int, ...] | None:
    return None if seats is None else tuple(other for other in seats if other != seat)
