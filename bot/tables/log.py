"""The log is the game: its entries, and the one function that applies them, in play and on replay."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from functools import reduce
from typing import NamedTuple

from bot.games.rules import MAX_SEATS, MIN_SEATS, Action, Event, Events, Happened, IllegalMove, State, Step
from bot.tables.table import FORGOTTEN, Phase, Table

RECENT_EVENTS = 4
_NOT_WORTH_RETELLING = (Happened.SCORED, Happened.WON)


class Cause(StrEnum):
    PLAYER = "player"
    TIMEOUT = "timeout"
    COMPUTER = "computer"
    SYSTEM = "system"


class Op(StrEnum):
    """The actions of a table. Any other action in a log belongs to the game."""

    JOIN = "join"
    LEAVE = "leave"
    START = "start"  # outcome: the first seat
    PICK = "pick"  # outcome: the keep
    PASS = "pass"
    STOP = "stop"
    FORGET = "forget"


class Entry(NamedTuple):
    sequence: int
    player: int | None
    cause: Cause
    action: str
    outcome: str
    at: float


def apply(table: Table, entry: Entry) -> Table:
    """The table after an entry. Raises IllegalMove if the entry cannot follow."""
    if entry.sequence != table.length:
        raise IllegalMove(f"entry {table.length} is missing")
    if entry.player is not None and not 0 <= entry.player < len(table.players):
        raise IllegalMove(f"there is no player {entry.player}")
    table = table._replace(length=table.length + 1)
    if entry.action == Op.FORGET:
        return table._replace(players=tuple(FORGOTTEN if n == entry.player else p for n, p in enumerate(table.players)))
    if not table.live:
        raise IllegalMove("the game is over")
    if entry.action == Op.STOP:
        return table._replace(phase=Phase.STOPPED if table.state else Phase.CLOSED, version=table.length)
    return _in_game(table, entry) if table.state else _in_lobby(table, entry)


def replay(table: Table, entries: Iterable[Entry]) -> Table:
    return reduce(apply, entries, table)


def steps(table: Table, entries: Iterable[Entry]) -> Iterator[tuple[Step, Table]]:
    """Each change of the game's state, with the table after it."""
    for entry in entries:
        before, table = table.state, apply(table, entry)
        if before is not None and table.current is not before:
            action = None if entry.action in (Op.PASS, Op.LEAVE) else Action.parse(entry.action)
            chosen = action is not None and entry.cause is not Cause.TIMEOUT
            yield Step(before, table.current, action, entry.outcome, chosen), table


def _in_lobby(table: Table, entry: Entry) -> Table:
    if entry.action == Op.START and len(table.seats) >= MIN_SEATS and entry.outcome in _seat_numbers_as_text(table):
        first = int(entry.outcome)
        state = table.rules.start(table.options.target, table.options.house, len(table.seats), first)
        return _with_state(table._replace(phase=Phase.PLAYING), state, (Event(Happened.WENT_FIRST, first),))
    if entry.player is None:
        raise IllegalMove(f"{entry.action} is not allowed in this lobby")
    if entry.action == Op.JOIN and entry.player not in table.seats and len(table.seats) < MAX_SEATS:
        table = table._replace(seats=(*table.seats, entry.player))
    elif entry.action == Op.LEAVE and entry.player in table.seats:
        table = table._replace(seats=tuple(number for number in table.seats if number != entry.player))
    else:
        raise IllegalMove(f"{entry.action} is not allowed in this lobby")
    if table.players[entry.player].level:  # people come and go without making anyone's click stale
        table = table._replace(version=table.length)
    return table if table.people else table._replace(phase=Phase.CLOSED)


def _seat_numbers_as_text(table: Table) -> list[str]:
    return [str(seat) for seat in range(len(table.seats))]


def _in_game(table: Table, entry: Entry) -> Table:
    state, timed_out = table.current, entry.cause is Cause.TIMEOUT
    if entry.action == Op.LEAVE and entry.player in [table.seats[seat] for seat in state.playing]:
        seat = table.seats.index(entry.player)
        event = Event(Happened.REMOVED if timed_out else Happened.LEFT, seat)
        return _with_state(table, table.rules.remove(state, seat), (event,), same_decision=seat != state.seat)
    if entry.player != table.seats[state.seat]:
        raise IllegalMove("it is not that player's turn")
    if entry.action == Op.PICK:
        if not entry.outcome or all(action.keep != entry.outcome for action in table.actions):
            raise IllegalMove(f"{entry.outcome!r} cannot be kept")
        return table._replace(picked=entry.outcome)

    warned = table.warned | {state.seat} if timed_out else table.warned - {state.seat}
    if entry.action == Op.PASS:
        return _with_state(
            table._replace(warned=warned), table.rules.skip(state), (Event(Happened.TIMED_OUT, state.seat),)
        )
    action = Action.parse(entry.action)
    after, events = table.rules.apply(state, action, entry.outcome)
    if timed_out:
        events = tuple(e._replace(kind=Happened.TIMED_OUT) if e.kind is Happened.BANKED else e for e in events)
    return _with_state(table._replace(warned=warned, throws=table.throws + action.throws), after, events)


def _with_state(table: Table, state: State, events: Events, *, same_decision: bool = False) -> Table:
    if state.winner is None and state.out and all(table.player_at(seat).level for seat in state.playing):
        # Computers never play on alone: the one in the lead takes the game.
        state = replace(state, winner=max(state.playing, key=state.scores.__getitem__), total=0)
    recent = (*table.recent, *(event for event in events if event.kind not in _NOT_WORTH_RETELLING))[-RECENT_EVENTS:]
    if same_decision and state.winner is None:
        turn_start = table.turn_start and replace(table.turn_start, out=state.out)
        return table._replace(state=state, turn_start=turn_start, recent=recent)
    same_turn = table.state is not None and table.state.turn == state.turn
    return table._replace(
        phase=Phase.PLAYING if state.winner is None else Phase.FINISHED,
        version=table.length,
        state=state,
        turn_start=table.turn_start if same_turn else state,
        picked="",
        headline=events,
        recent=recent,
    )
