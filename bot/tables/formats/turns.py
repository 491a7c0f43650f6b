"""The ordinary format: up to eight people and computers take turns."""

from dataclasses import replace
from typing import Any

from bot.games.rules import MAX_SEATS, MIN_SEATS, Action, Event, Events, Happened, IllegalMove, Rules, State, Verb
from bot.tables import chance
from bot.tables.entries import Cause, DraftEntry, Entry, Op
from bot.tables.options import TIMERS
from bot.tables.refusals import Refusal
from bot.tables.seating import require_seat
from bot.tables.table import Format, Invitation, Phase, Table
from bot.words import Message, _

RECENT_EVENTS = 4
_NOT_WORTH_RETELLING = (Happened.SCORED, Happened.WON)


class TurnsFormat(Format):
    key = "turns"
    most_seats = MAX_SEATS
    timers = TIMERS
    takes_turns = True
    draws_first_player = True
    admits_computers = True
    admits_latecomers = False
    invites_to_rematch = True
    rated = True
    reviewed = True

    def command(self, rules: Rules[Any]) -> str:
        return rules.key

    def opening_command(self, rules: Rules[Any]) -> str:
        return f"/{rules.key} start"

    def describe_clock(self, time: str) -> str:
        return _("{time} for each decision. A timeout banks what you hold; two in a row put you out.", time=time)

    def require_free_seat(self, table: Table) -> None:
        if table.seats_claimed >= MAX_SEATS:
            if not table.venue.moderated:
                raise Refusal(Message("All {seats} seats are taken. Join the next game!", seats=MAX_SEATS))
            raise Refusal(
                Message(
                    "All {seats} seats are taken. Open a second table in another channel or thread, "
                    "or let everyone play at once with `/pigs party`.",
                    seats=MAX_SEATS,
                )
            )

    def start(self, table: Table, user_id: int, *, moderator: bool) -> DraftEntry:
        seat = require_seat(table, user_id)
        if table.invitation is Invitation.CHALLENGE:
            raise Refusal(Message("The game begins when the challenge is accepted."))
        if len(table.seats) < MIN_SEATS:
            raise Refusal(Message("It takes two. Wait for a friend, or add a computer."))
        return DraftEntry(table.seats[seat], Cause.PLAYER, Op.START, str(chance.first_seat(table)))

    def time_up(self, table: Table) -> DraftEntry:
        return DraftEntry(table.seats[table.current.seat], Cause.TIMEOUT, _timeout_action(table, table.keep))

    def apply(self, table: Table, entry: Entry) -> Table:
        """Apply a move, a choice of dice to keep, a timeout or a departure."""
        state, timed_out = table.current, entry.cause is Cause.TIMEOUT
        if entry.action == Op.LEAVE and entry.player in [table.seats[seat] for seat in state.playing]:
            seat = table.seats.index(entry.player)
            event = Event(Happened.REMOVED if timed_out else Happened.LEFT, seat)
            if max(state.scores) >= state.target:
                table = table._replace(conceded=table.conceded | {seat})
            return _with_state(table, table.rules.remove(state, seat), (event,), same_decision=seat != state.seat)
        if entry.player != table.seats[state.seat]:
            raise IllegalMove("it is not that player's turn")
        if entry.action == Op.PICK:
            if not entry.outcome or all(action.keep != entry.outcome for action in table.actions):
                raise IllegalMove(f"{entry.outcome!r} cannot be kept")
            return table._replace(picked=entry.outcome, picks=table.picks + 1)

        warned = table.warned | {state.seat} if timed_out else table.warned - {state.seat}
        if entry.action == Op.PASS:
            return _with_state(
                table._replace(warned=warned), table.rules.skip(state), (Event(Happened.TIMED_OUT, state.seat),)
            )
        action = Action.parse(entry.action)
        after, events = table.rules.apply(state, action, entry.outcome)
        if timed_out:
            events = tuple(e._replace(kind=Happened.TIMED_OUT) if e.kind is Happened.BANKED else e for e in events)
        threw = table.threw | {state.seat} if action.throws else table.threw
        smaller_keep = action.keep if action.keep and action.keep != table.actions[0].keep else ""
        table = table._replace(warned=warned, threw=threw, throws=table.throws + action.throws)
        return _with_state(table, after, events, smaller_keep=smaller_keep)

    def counted_seats(self, table: Table) -> tuple[int, ...]:
        """Leave out whoever went out before their own first throw, unless a rival had already banked the target."""
        excused = set(table.state.out if table.state else ()) - table.threw - table.conceded
        return tuple(seat for seat in range(len(table.seats)) if seat not in excused)

    def is_break(self, before: Table, after: Table) -> bool:
        return before.phase is not after.phase or before.turn != after.turn

    def allowed_actions(self, table: Table, seat: int | None, cause: Cause) -> list[str]:
        choices = [action.token for action in table.actions]
        if seat is None:
            return []
        if table.player_at(seat).level:
            return choices if cause is Cause.COMPUTER else []
        if cause is not Cause.TIMEOUT:
            return [*choices, Op.LEAVE] if cause is Cause.PLAYER else []
        # A record leaves out what was picked, so it may have been any keep.
        return [_timeout_action(table, action.keep) for action in table.actions]

    def outcome(self, table: Table, action: str) -> str:
        return "" if action in (Op.PASS, Op.LEAVE) else chance.outcome_of(table, Action.parse(action))


def _timeout_action(table: Table, keep: str) -> str:
    """Return what running out of time does for the player in turn, who has picked `keep`."""
    if table.current.seat in table.warned:
        return Op.LEAVE
    stay = Action(Verb.STAY, keep)
    return stay.token if stay in table.actions else Op.PASS


def _with_state(
    table: Table, state: State, events: Events, *, same_decision: bool = False, smaller_keep: str = ""
) -> Table:
    """Return the table with a new state of play, and with the events that led to it.

    With `same_decision` the player in turn still has the same choice to make, so their buttons stay valid.
    """
    if state.winner is None and state.out and all(table.player_at(seat).level for seat in state.playing):
        # Computers never play on alone: the one in the lead takes the game.
        state = replace(state, winner=max(state.playing, key=state.scores.__getitem__), total=0)
    recent = (*table.recent, *(event for event in events if event.kind not in _NOT_WORTH_RETELLING))[-RECENT_EVENTS:]
    if same_decision and state.winner is None:
        return table._replace(state=state, recent=recent)
    return table._replace(
        phase=Phase.PLAYING if state.winner is None else Phase.FINISHED,
        version=table.length,
        state=state,
        picked="",
        picks=0,
        smaller_keep=smaller_keep,
        headline=events,
        recent=recent,
    )
