"""What is asked only of a party. Joining, starting, leaving and stopping are as at any table."""

from dataclasses import dataclass

from bot.games.rules import STAY
from bot.tables.entries import Cause, DraftEntry, Op
from bot.tables.refusals import NotSeated, Refusal
from bot.tables.table import Table
from bot.words import Message

TOO_LATE = Message("⌛ Too late: the pigs had been thrown.")


class TooLate(Refusal):
    """The round that the Stay was pressed in has ended without it."""


class Needless(Refusal):
    """The request would change nothing, and that is no news to whoever made it."""


@dataclass(frozen=True, slots=True)
class Stay:
    """It names a round rather than a version, so it still counts after a throw that scored."""

    user_id: int
    turn: int

    def decide(self, table: Table) -> DraftEntry:
        seat, state = guest_seat(table, self.user_id), table.party_state
        if self.turn == state.turn and state.may_stay(seat):
            return DraftEntry(table.seats[seat], Cause.PLAYER, STAY.token)
        pressed_in = {state.turn: state.round, state.turn - 1: state.last_round}.get(self.turn)
        if pressed_in and (seat not in pressed_in.still_in or not pressed_in.throws):
            raise Needless(Message("You have nothing to bank just now."))
        raise TooLate(TOO_LATE)


@dataclass(frozen=True, slots=True)
class Attend:
    """A press that decides nothing still shows that the party is not deserted. One a round is enough."""

    user_id: int

    def decide(self, table: Table) -> DraftEntry:
        seat = guest_seat(table, self.user_id)
        if table.party_state.pressed:
            raise Needless(Message("I know that you're there."))
        return DraftEntry(table.seats[seat], Cause.PLAYER, Op.ATTEND)


def guest_seat(table: Table, user_id: int) -> int:
    """Raises Refusal unless the person is at a party that has begun."""
    if not (table.party and table.state):
        raise Refusal(Message("The game has not begun."))
    if (seat := table.seat_of(user_id)) is not None:
        return seat
    if table.number_of(user_id) in table.seats:
        raise NotSeated(Message("You are out of this game."))
    raise NotSeated(Message("You are not in this party yet. Press Join, and you're in from the next round."))
