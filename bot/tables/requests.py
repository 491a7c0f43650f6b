"""Carries out what people, timers and computers ask of a table, and defines the requests that play the game."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from bot.games.rules import Action, Verb
from bot.tables import chance
from bot.tables.entries import Cause, DraftEntry, Entry, Op
from bot.tables.log import apply
from bot.tables.refusals import OutOfTurn, Refusal, Stale
from bot.tables.seating import (
    Forget,
    require_lobby,
    require_seat,
)
from bot.tables.table import Phase, StopReason, Table
from bot.words import Message

MOST_PICKS = 50  # in one decision; a roll has at most 17 keeps
LONGEST_LOG = 25_000  # entries; at the highest targets, eight careless players need about 8,000 and a party 4,000


class Request(Protocol):
    """Something that a person, a timer or a computer asks of a table."""

    def decide(self, table: Table) -> DraftEntry:
        """Return the log entry that carries it out, or raise Refusal."""


class Change(NamedTuple):
    """A table after some requests, with the entries that have to be stored."""

    table: Table
    entries: tuple[Entry, ...]
    newcomers: tuple[int, ...]  # players whose id and name have to be stored


def carry_out(table: Table, now: float, *requests: Request) -> Change:
    """Apply requests to a table, in order, and return the change. Raises Refusal if any is refused."""
    change = Change(table, (), ())
    for request in requests:
        before = change.table
        if not (before.live or isinstance(request, Forget)):
            raise Stale(Message("That game is over."))
        before.format.permit(before, request)
        change = _with_entry(change, request.decide(before), now)
        if follow_up := _follow_up(before, change):
            change = _with_entry(change, follow_up, now)
    return change


def _with_entry(change: Change, draft: DraftEntry, now: float) -> Change:
    table, entries, newcomers = change
    if draft.newcomer and (number := draft.player) is not None:
        table = table._replace(players=(*table.players[:number], draft.newcomer, *table.players[number + 1 :]))
        newcomers += (number,)
    entry = Entry(table.length, draft.player, draft.cause, draft.action, draft.outcome, now)
    return Change(apply(table, entry), (*entries, entry), newcomers)


def _follow_up(before: Table, change: Change) -> DraftEntry | None:
    """Return the entry that a table adds by itself in the same commit, such as starting when all have accepted."""
    table = change.table
    if table.length >= LONGEST_LOG and table.live:
        return DraftEntry(None, Cause.SYSTEM, Op.STOP, StopReason.TOO_LONG)
    if before.awaited and not table.awaited and change.entries[-1].action == Op.JOIN:
        return DraftEntry(None, Cause.SYSTEM, Op.START, str(chance.first_seat(table)))
    return None


@dataclass(frozen=True, slots=True)
class Start:
    """A person starts the game."""

    user_id: int
    moderator: bool = False
    now: float = 0  # the wall clock, for a format that lets others start once the host is idle

    def decide(self, table: Table) -> DraftEntry:
        require_lobby(table)
        return table.format.start(table, self.user_id, moderator=self.moderator)


@dataclass(frozen=True, slots=True)
class Pick:
    """The player in turn chooses which dice to keep, before they roll or stay."""

    user_id: int
    version: int
    keep: str

    def decide(self, table: Table) -> DraftEntry:
        require_turn(table, self.user_id, self.version)
        if not self.keep or all(action.keep != self.keep for action in table.actions):
            raise Refusal(Message("Those dice cannot be kept."))
        if table.picks >= MOST_PICKS:
            raise Refusal(Message("You have changed your keep too often for one roll. Roll or stay with this one."))
        return DraftEntry(table.seats[table.current.seat], Cause.PLAYER, Op.PICK, self.keep)


@dataclass(frozen=True, slots=True)
class Play:
    """The player in turn rolls, stays or continues."""

    user_id: int
    version: int
    verb: Verb
    keep: str = ""  # in place of what is picked

    def decide(self, table: Table) -> DraftEntry:
        require_turn(table, self.user_id, self.version)
        action = Action(self.verb, self.keep or table.keep)
        if action in table.actions:
            return _move(table, action, Cause.PLAYER)
        if self.keep:
            raise Refusal(Message("Those dice cannot be kept."))
        if self.verb is Verb.ROLL:
            raise Refusal(Message("That keep leaves no dice to roll. Stay, or keep fewer."))
        raise Refusal(Message("Roll first.") if self.verb is Verb.STAY else Message("There is no turn to continue."))


@dataclass(frozen=True, slots=True)
class ComputerMove:
    """The computer in turn makes its move."""

    version: int
    action: Action

    def decide(self, table: Table) -> DraftEntry:
        _require_version(table, self.version)
        return _move(table, self.action, Cause.COMPUTER)


@dataclass(frozen=True, slots=True)
class TimeUp:
    """The table's clock has run out. `clock_key` says which run of the clock, so that a late alarm is refused."""

    clock_key: int

    def decide(self, table: Table) -> DraftEntry:
        if self.clock_key != clock_key(table):
            raise Refusal(Message("Someone was in time."))
        if table.phase is Phase.LOBBY:
            return table.format.lobby_time_up(table)
        if not table.timed:
            return DraftEntry(None, Cause.TIMEOUT, Op.STOP)
        return table.format.time_up(table)


def clock_key(table: Table) -> int:
    """Return a number that changes whenever the clock starts afresh: at each decision, and at any change of a lobby."""
    return table.length if table.phase is Phase.LOBBY and not table.format.fixed_lobby_clock else table.version


def require_turn(table: Table, user_id: int, version: int) -> None:
    """Raise Refusal unless it is this person's turn and `version` is the decision at hand."""
    if table.phase is not Phase.PLAYING:
        raise Refusal(Message("The game has not begun.") if table.live else Message("That game is over."))
    seat = require_seat(table, user_id)
    _require_version(table, version)
    if seat != table.current.seat or not table.format.takes_turns:
        raise OutOfTurn(Message("It's not your turn yet."))


def _move(table: Table, action: Action, cause: Cause) -> DraftEntry:
    return DraftEntry(table.seats[table.current.seat], cause, action.token, chance.outcome_of(table, action))


def _require_version(table: Table, version: int) -> None:
    if version != table.version:
        raise Stale(Message("The game has moved on since that click, so it changed nothing."))
