"""The party format: a crowd plays at once and the clock throws. Also the requests that only a party takes."""

import math
from dataclasses import dataclass
from typing import Any

from bot.games.party import MAX_GUESTS, PARTY, Party, PartyState
from bot.games.rules import MIN_SEATS, ROLL, STAY, IllegalMove, Rules
from bot.tables import chance
from bot.tables.entries import Cause, DraftEntry, Entry, Op
from bot.tables.options import PACES
from bot.tables.refusals import NotPermitted, NotSeated, Refusal, Stale
from bot.tables.requests import Start
from bot.tables.seating import is_host, require_lobby, require_seat
from bot.tables.table import Format, Phase, Stopped, StopReason, Table
from bot.words import Message, _

HOST_IDLE_SECONDS = 120  # after which any guest may start the party
TOO_LATE = Message("⌛ Too late: the pigs had been thrown.")


class PartyFormat(Format):
    key = "party"
    most_seats = MAX_GUESTS
    timers = PACES
    takes_turns = False
    draws_first_player = False
    admits_computers = False
    admits_latecomers = True
    invites_to_rematch = False
    rated = False
    reviewed = False

    def command(self, rules: Rules[Any]) -> str:
        return Party.variant_of

    def opening_command(self, rules: Rules[Any]) -> str:
        return f"/{Party.variant_of} {PARTY}"

    def describe_clock(self, time: str) -> str:
        return _("A throw every {time}", time=time)

    def require_free_seat(self, table: Table) -> None:
        if len(table.seats) >= self.most_seats:
            raise Refusal(Message("The party is full: all {seats} places are taken.", seats=self.most_seats))
        if table.state and table.party_state.tied:
            raise Stale(Message("Only the tie-break is left. Join the next party!"))

    def permit(self, table: Table, request: object) -> None:
        """Leave Start to the host and moderators, until the host has been idle for a while."""
        if not (isinstance(request, Start) and table.phase is Phase.LOBBY) or request.moderator:
            return
        if is_host(table, request.user_id):
            return
        require_seat(table, request.user_id)
        if (wait := math.ceil(guests_may_start_at(table) - request.now)) > 0:
            raise NotPermitted(Message("The host starts the party. If they don't, you can in {wait} s.", wait=wait))

    def start(self, table: Table, user_id: int, *, moderator: bool) -> DraftEntry:
        if len(table.seats) < MIN_SEATS:
            raise Refusal(Message("It takes two. Wait for a friend."))
        return DraftEntry(table.number_of(user_id), Cause.PLAYER, Op.START, "0")

    def time_up(self, table: Table) -> DraftEntry:
        return DraftEntry(None, Cause.SYSTEM, ROLL.token, self.outcome(table, ROLL.token))

    def apply(self, table: Table, entry: Entry) -> Table:
        """Apply a throw or a guest's move. Only a throw or a new round changes the version and restarts the clock."""
        before, rules = table.party_state, table.rules
        assert isinstance(rules, Party)
        if entry.player is None and entry.action == ROLL.token:
            state, _events = rules.apply(before, ROLL, entry.outcome)
            threw = table.threw.union(before.round.still_in)
            table = table._replace(throws=table.throws + before.throws_due, threw=threw, version=table.length)
        elif entry.player is not None and entry.player not in table.seats and entry.action == Op.JOIN:
            state, table = rules.join(before), table._replace(seats=(*table.seats, entry.player))
        else:
            state = _guests_move(table, rules, entry)
        version = table.length if state.over or state.turn != before.turn else table.version
        if state.deserted:
            return table._replace(
                state=state, version=version, phase=Phase.STOPPED, stop=Stopped(None, StopReason.IDLE)
            )
        return table._replace(state=state, version=version, phase=Phase.FINISHED if state.over else Phase.PLAYING)

    def counted_seats(self, table: Table) -> tuple[int, ...]:
        """Leave out whoever was never in for a throw, such as a latecomer whose first round never came."""
        seats = range(len(table.seats))
        return tuple(seat for seat in seats if not table.state or seat in table.threw or seat == table.state.winner)

    def is_break(self, before: Table, after: Table) -> bool:
        """Count every throw as a break, since a crowd's chatter would hide a whole round."""
        return before.version != after.version

    def allowed_actions(self, table: Table, seat: int | None, cause: Cause) -> list[str]:
        if seat is None:
            return [action.token for action in table.actions] if cause is Cause.SYSTEM else []
        state = table.party_state
        legal = {
            Op.LEAVE: True,
            Op.JOIN: not state.tied,
            Op.ATTEND: not state.pressed,
            STAY.token: state.may_stay(seat),
        }
        return [action for action, allowed in legal.items() if allowed and cause is Cause.PLAYER]

    def outcome(self, table: Table, action: str) -> str:
        """Return the next throw, or one for each seat in a tie-break. Each has its own counter."""
        if action != ROLL.token:
            return ""
        counts = range(table.throws, table.throws + table.party_state.throws_due)
        return " ".join(chance.outcome_of(table._replace(throws=thrown), ROLL) for thrown in counts)


class TooLate(Refusal):
    """The round that the Stay was pressed in has ended without it."""


class NothingToDo(Refusal):
    """The request would change nothing, which the person need not be told."""


@dataclass(frozen=True, slots=True)
class Organise:
    """The person who opens a party gives up their seat, and stays its host."""

    user_id: int

    def decide(self, table: Table) -> DraftEntry:
        require_lobby(table)
        return DraftEntry(table.seats[require_seat(table, self.user_id)], Cause.PLAYER, Op.ORGANISE)


@dataclass(frozen=True, slots=True)
class Stay:
    """A guest banks the round's total.

    It names a round rather than a version, so it still counts after a scoring throw.
    """

    user_id: int
    turn: int

    def decide(self, table: Table) -> DraftEntry:
        seat, state = guest_seat(table, self.user_id), table.party_state
        if self.turn == state.turn and state.may_stay(seat):
            return DraftEntry(table.seats[seat], Cause.PLAYER, STAY.token)
        pressed_in = {state.turn: state.round, state.turn - 1: state.last_round}.get(self.turn)
        if pressed_in and (seat not in pressed_in.still_in or not pressed_in.throws):
            raise NothingToDo(Message("You have nothing to bank just now."))
        raise TooLate(TOO_LATE)


@dataclass(frozen=True, slots=True)
class Attend:
    """A guest presses a button that decides nothing, which shows that the party is not deserted."""

    user_id: int

    def decide(self, table: Table) -> DraftEntry:
        seat = guest_seat(table, self.user_id)
        if table.party_state.pressed:
            raise NothingToDo(Message("I know that you're there."))
        return DraftEntry(table.seats[seat], Cause.PLAYER, Op.ATTEND)


def guests_may_start_at(table: Table) -> float:
    """Return the time from which any guest may start a party, unless its host does something first."""
    return table.host_seen_at + HOST_IDLE_SECONDS


def guest_seat(table: Table, user_id: int) -> int:
    """Return a person's seat at a party that has begun. Raises Refusal if they have none."""
    if not isinstance(table.state, PartyState):
        raise Refusal(Message("The game has not begun."))
    if (seat := table.seat_of(user_id)) is not None:
        return seat
    if table.number_of(user_id) in table.seats:
        raise NotSeated(Message("You are out of this game."))
    raise NotSeated(Message("You are not in this party yet. Press Join, and you're in from the next round."))


def _guests_move(table: Table, rules: Party, entry: Entry) -> PartyState:
    """Return the party's state after a guest stays, leaves or shows that they are there."""
    state = table.party_state
    if entry.player not in table.seats or (seat := table.seats.index(entry.player)) in state.out:
        raise IllegalMove("that player is not at the party")
    if entry.action == STAY.token:
        return rules.stay(state, seat)
    if entry.action == Op.LEAVE:
        return rules.remove(state, seat)
    if entry.action == Op.ATTEND and not state.pressed:
        return rules.attend(state)
    raise IllegalMove(f"{entry.action} is not allowed now")
