"""The rules of Pig party: one pair of pigs for a crowd."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.games.dice import Dice
from bot.games.pigs import OINKER, POINTS, Pigs
from bot.games.rules import ROLL, Action, Events, HouseRule, IllegalMove, State

PARTY = "party"
MAX_GUESTS = 100
IDLE_ROUNDS = 3  # a party is deserted after so many rounds in a row without a press


class Stayed(NamedTuple):
    """A player's stay, and the points that it banked."""

    seat: int
    points: int


class Round(NamedTuple):
    """One round's throws and stays so far."""

    still_in: tuple[int, ...]  # seats
    throws: tuple[str, ...] = ()
    stays: tuple[Stayed, ...] = ()  # earliest first

    @property
    def total(self) -> int:
        """Return the points thrown in this round. A bust does not reset them."""
        return sum(map(worth, self.throws))

    @property
    def busted(self) -> bool:
        return bool(self.throws) and not worth(self.throws[-1])

    def banked_by(self, seat: int) -> int:
        return next((stay.points for stay in self.stays if stay.seat == seat), 0)


@dataclass(frozen=True, slots=True, kw_only=True)
class PartyState(State):
    """The state of a party. Its `turn` counts rounds, and its `seat` is unused."""

    round: Round
    last_round: Round | None = None  # as it ended: whoever is still in it was caught by its bust
    best_banks: tuple[int, ...]  # by seat
    pressed: bool = False  # whether anyone has pressed a button in this round
    idle_rounds: int = 0
    tied: tuple[int, ...] = ()  # seats that are to throw for the win
    tie_break: tuple[tuple[int, str], ...] = ()  # the latest tie-break's (seat, throw) pairs
    left_in: tuple[int, ...] = ()  # the round in which each seat of `out` left

    @property
    def deserted(self) -> bool:
        return self.idle_rounds >= IDLE_ROUNDS

    @property
    def over(self) -> bool:
        return self.winner is not None or self.deserted

    @property
    def throws_due(self) -> int:
        """Return how many throws the next roll makes: one, or one for each tied seat."""
        return len(self.tied) or 1

    def may_stay(self, seat: int) -> bool:
        return self.total > 0 and seat in self.round.still_in


def worth(throw: str) -> int:
    """Return a throw's points, which are 0 for a Pig Out or an Oinker."""
    return POINTS.get(throw, 0)


def wipes_out(throw: str) -> bool:
    """Return whether a throw takes the banked points of everyone still in the round."""
    return throw == OINKER


class Party:
    """Implements Rules for Pig party.

    The only action is the roll, which the bot makes. Players act through `stay`, `join`, `attend` and `remove`.
    """

    key = PARTY
    version = 1
    variant_of = Pigs.key
    default_target = Pigs.default_target
    targets: Sequence[int] = Pigs.targets
    house_rules: tuple[HouseRule, ...] = ()
    _pigs = Pigs()

    def start(self, target: int, house: frozenset[str], seats: int, first: int) -> PartyState:
        everyone, zeros = Round(tuple(range(seats))), (0,) * seats
        return PartyState(target=target, house=house, scores=zeros, seat=0, round=everyone, best_banks=zeros)

    def actions(self, state: PartyState) -> tuple[Action, ...]:
        return () if state.over else (ROLL,)

    def draw(self, state: PartyState, action: Action, dice: Dice) -> str:
        """Draw one throw. A tie-break needs a call for each tied seat."""
        return self._pigs.draw(state, action, dice)

    def apply(self, state: PartyState, action: Action, outcome: str) -> tuple[PartyState, Events]:
        """Apply a roll. It returns no events, since the new state records what happened.

        In a tie-break, `outcome` has a throw for each tied seat, separated by spaces.
        """
        if action not in self.actions(state):
            raise IllegalMove(f"{action.token} is not allowed now")
        throws = outcome.split(" ")
        if len(throws) != state.throws_due or not all(throw in POINTS or throw == OINKER for throw in throws):
            raise IllegalMove(f"{outcome!r} is not an outcome of {action.token}")
        return (_break_tie(state, throws) if state.tied else _throw(state, outcome)), ()

    def stay(self, state: PartyState, seat: int) -> PartyState:
        """Bank the round's total for a seat, which then sits out the rest of the round."""
        if not state.may_stay(seat):
            raise IllegalMove(f"seat {seat} cannot stay now")
        stays = (*state.round.stays, Stayed(seat, state.total))
        state = _bank(replace(state, round=state.round._replace(stays=stays)), (seat,))
        return _sit_out(self.attend(state), seat)

    def join(self, state: PartyState) -> PartyState:
        """Add a seat. It is in from the next round, which is this one if that has had no throw."""
        seat, this_round = len(state.scores), state.round
        if state.over or state.tied or seat >= MAX_GUESTS:
            raise IllegalMove("nobody can join now")
        return replace(
            self.attend(state),
            scores=(*state.scores, 0),
            best_banks=(*state.best_banks, 0),
            round=this_round if this_round.throws else Round((*this_round.still_in, seat)),
        )

    def attend(self, state: PartyState) -> PartyState:
        """Record that someone pressed a button in this round, so that the party is not deserted."""
        return state if state.pressed else replace(state, pressed=True, idle_rounds=0)

    def skip(self, state: PartyState) -> PartyState:
        return _next_round(state)

    def remove(self, state: PartyState, seat: int) -> PartyState:
        state = replace(self.attend(state), out=(*state.out, seat), left_in=(*state.left_in, state.turn))
        if len(state.playing) == 1:
            return replace(state, winner=state.playing[0], total=0, tied=())
        return _decide(state, _without(state.tied, seat)) if state.tied else _sit_out(state, seat)

    def bust_chance(self, state: PartyState, action: Action) -> float:
        return self._pigs.bust_chance(state, action)

    def odds(self, state: PartyState, action: Action) -> Mapping[str, float]:
        return self._pigs.odds(state, action)

    def kind_of(self, outcome: str) -> str:
        return self._pigs.kind_of(outcome)

    def rarity(self, outcome: str) -> float:
        return self._pigs.rarity(outcome)


def _throw(state: PartyState, throw: str) -> PartyState:
    still_in = state.round.still_in
    this_round = state.round._replace(throws=(*state.round.throws, throw))
    state = replace(state, round=this_round, total=state.total + worth(throw))
    if wipes_out(throw):
        state = replace(state, scores=tuple(0 if s in still_in else score for s, score in enumerate(state.scores)))
    if not worth(throw):
        return _next_round(state)
    best = max(state.scores[seat] for seat in still_in) + state.total
    if best < state.target:
        return state
    state = replace(_bank(state, still_in), total=0)
    return _decide(state, tuple(seat for seat in still_in if state.scores[seat] == best))


def _break_tie(state: PartyState, throws: Sequence[str]) -> PartyState:
    thrown, best = tuple(zip(state.tied, throws, strict=True)), max(map(worth, throws))
    return _decide(replace(state, tie_break=thrown), tuple(seat for seat, throw in thrown if worth(throw) == best))


def _decide(state: PartyState, best: tuple[int, ...]) -> PartyState:
    """Declare the winner if `best` is one seat, or else start a tie-break among them."""
    return replace(state, tied=best) if len(best) > 1 else replace(state, tied=(), winner=best[0])


def _bank(state: PartyState, seats: Sequence[int]) -> PartyState:
    scores, best_banks = list(state.scores), list(state.best_banks)
    for seat in seats:
        scores[seat] += state.total
        best_banks[seat] = max(best_banks[seat], state.total)
    return replace(state, scores=tuple(scores), best_banks=tuple(best_banks))


def _sit_out(state: PartyState, seat: int) -> PartyState:
    """Take a seat out of the round, and start the next round if nobody is left in it."""
    state = replace(state, round=state.round._replace(still_in=_without(state.round.still_in, seat)))
    return state if state.round.still_in else _next_round(state)


def _next_round(state: PartyState) -> PartyState:
    idle = state.total > 0 and not state.pressed
    return replace(
        state,
        turn=state.turn + 1,
        total=0,
        round=Round(state.playing),
        last_round=state.round,
        pressed=False,
        idle_rounds=state.idle_rounds + idle,
    )


def _without(seats: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return tuple(other for other in seats if other != seat)
