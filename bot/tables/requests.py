"""What people, timers and computers ask of a table. Each request decides its own log entries or refuses."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Protocol

from bot.games.dice import KeyedDice
from bot.games.rules import MAX_SEATS, MIN_SEATS, Action, Verb
from bot.tables.levels import NAMES, Level
from bot.tables.log import Cause, Entry, Op, apply
from bot.tables.table import Person, Phase, Player, Table


class Refusal(Exception):
    """A request that changes nothing. The message is for the person who asked."""


class Stale(Refusal):
    """The request was made for an earlier state of the table."""


class DraftEntry(NamedTuple):
    """An entry that has no place in the log yet."""

    player: int | None
    cause: Cause
    action: str
    outcome: str = ""
    newcomer: Player | None = None


class Request(Protocol):
    def decide(self, table: Table) -> DraftEntry: ...


class Change(NamedTuple):
    table: Table
    entries: tuple[Entry, ...]
    newcomers: tuple[int, ...]  # players whose id and name have to be stored


def carry_out(table: Table, now: float, *requests: Request) -> Change:
    entries, newcomers = [], []
    for request in requests:
        if not (table.live or isinstance(request, Forget)):
            raise Stale("That game is over.")
        draft = request.decide(table)
        if draft.newcomer and (number := draft.player) is not None:
            table = table._replace(players=(*table.players[:number], draft.newcomer, *table.players[number + 1 :]))
            newcomers.append(number)
        entries.append(Entry(table.length, draft.player, draft.cause, draft.action, draft.outcome, now))
        table = apply(table, entries[-1])
    return Change(table, tuple(entries), tuple(newcomers))


@dataclass(frozen=True, slots=True)
class Join:
    person: Person

    def decide(self, table: Table) -> DraftEntry:
        _require_lobby(table)
        if table.seat_of(self.person.user_id) is not None:
            raise Refusal("You already have a seat.")
        earlier = (number for number, player in enumerate(table.players) if player.user_id == self.person.user_id)
        return _seat(table, Player(*self.person), earlier)


@dataclass(frozen=True, slots=True)
class AddComputer:
    user_id: int
    level: Level
    version: int | None = None

    def decide(self, table: Table) -> DraftEntry:
        _require_lobby(table)
        _seat_of(table, self.user_id)
        if self.version not in (None, table.version):
            raise Stale("A computer has just come or gone. Press again to add another.")
        taken = {player.name for player in table.seated if player.level}
        names = (NAMES[self.level] + (f" {copy}" if copy > 1 else "") for copy in count(1))
        computer = Player(None, next(name for name in names if name not in taken), self.level)
        return _seat(table, computer, (number for number, player in enumerate(table.players) if player == computer))


@dataclass(frozen=True, slots=True)
class RemoveComputer:
    user_id: int
    player: int

    def decide(self, table: Table) -> DraftEntry:
        _require_lobby(table)
        _seat_of(table, self.user_id)
        if self.player not in table.seats or not table.players[self.player].level:
            raise Refusal("That computer has already gone.")
        return DraftEntry(self.player, Cause.PLAYER, Op.LEAVE)


@dataclass(frozen=True, slots=True)
class Start:
    user_id: int

    def decide(self, table: Table) -> DraftEntry:
        _require_lobby(table)
        seat = _seat_of(table, self.user_id)
        if len(table.seats) < MIN_SEATS:
            raise Refusal("It takes two. Wait for a friend, or add a computer.")
        return DraftEntry(table.seats[seat], Cause.PLAYER, Op.START, str(first_seat(table)))


@dataclass(frozen=True, slots=True)
class Leave:
    user_id: int
    confirmed: bool = False  # giving up a running game needs this

    def decide(self, table: Table) -> DraftEntry:
        seat = _seat_of(table, self.user_id)
        if table.phase is Phase.PLAYING and not self.confirmed:
            raise Refusal(f"The game has begun. To give it up, use `/{table.rules.key} leave`.")
        return DraftEntry(table.seats[seat], Cause.PLAYER, Op.LEAVE)


@dataclass(frozen=True, slots=True)
class Stop:
    user_id: int
    moderator: bool
    confirmed: bool = False

    def decide(self, table: Table) -> DraftEntry:
        alone = [player.user_id for player in table.people] == [self.user_id]
        starter = table.phase is Phase.LOBBY and table.players[0].user_id == self.user_id
        if not (self.moderator or alone or starter):
            raise Refusal(
                "Only someone with Manage Messages, the only person at the table or a lobby's starter can stop it. "
                f"To give up your own seat, use `/{table.rules.key} leave`."
            )
        if table.phase is Phase.PLAYING and not self.confirmed:
            raise Refusal(f"The game has just begun. Use `/{table.rules.key} stop` again to end it.")
        return DraftEntry(None, Cause.PLAYER, Op.STOP)


@dataclass(frozen=True, slots=True)
class Pick:
    user_id: int
    version: int
    keep: str

    def decide(self, table: Table) -> DraftEntry:
        require_turn(table, self.user_id, self.version)
        if not self.keep or all(action.keep != self.keep for action in table.actions):
            raise Refusal("Those dice cannot be kept.")
        return DraftEntry(table.seats[table.current.seat], Cause.PLAYER, Op.PICK, self.keep)


@dataclass(frozen=True, slots=True)
class Play:
    user_id: int
    version: int
    verb: Verb

    def decide(self, table: Table) -> DraftEntry:
        require_turn(table, self.user_id, self.version)
        action = Action(self.verb, table.keep)
        if action in table.actions:
            return _move(table, action, Cause.PLAYER)
        if self.verb is Verb.ROLL:
            raise Refusal("That keep leaves no dice to roll. Stay, or keep fewer.")
        raise Refusal("Roll first." if self.verb is Verb.STAY else "There is no turn to continue.")


@dataclass(frozen=True, slots=True)
class ComputerMove:
    version: int
    action: Action

    def decide(self, table: Table) -> DraftEntry:
        _require_version(table, self.version)
        return _move(table, self.action, Cause.COMPUTER)


@dataclass(frozen=True, slots=True)
class TimeUp:
    moment: int

    def decide(self, table: Table) -> DraftEntry:
        if self.moment != moment_of(table):
            raise Refusal("Someone was in time.")
        if table.phase is Phase.LOBBY:
            return DraftEntry(None, Cause.TIMEOUT, Op.STOP)
        seat = table.current.seat
        if seat in table.warned:
            return DraftEntry(table.seats[seat], Cause.TIMEOUT, Op.LEAVE)
        stay = Action(Verb.STAY, table.keep)
        return DraftEntry(table.seats[seat], Cause.TIMEOUT, stay.token if stay in table.actions else Op.PASS)


@dataclass(frozen=True, slots=True)
class Abandon:
    """The channel is gone."""

    def decide(self, table: Table) -> DraftEntry:
        return DraftEntry(None, Cause.SYSTEM, Op.STOP)


@dataclass(frozen=True, slots=True)
class Forget:
    """Goes through the log so that every process that holds the table learns of it."""

    user_id: int

    def decide(self, table: Table) -> DraftEntry:
        for number, player in enumerate(table.players):
            if player.user_id == self.user_id:
                return DraftEntry(number, Cause.PLAYER, Op.FORGET)
        raise Refusal("You are not in this game.")


def moment_of(table: Table) -> int:
    """Changes whenever the clock starts afresh: at each decision, and at anything that happens in a lobby."""
    return table.length if table.phase is Phase.LOBBY else table.version


def require_turn(table: Table, user_id: int, version: int) -> None:
    if table.phase is not Phase.PLAYING:
        raise Refusal("The game has not begun." if table.live else "That game is over.")
    seat = _seat_of(table, user_id)
    _require_version(table, version)
    if seat != table.current.seat:
        raise Refusal("It's not your turn yet.")


def first_seat(table: Table) -> int:
    return KeyedDice(table.setup.secret, 0).below(len(table.seats))


def outcome_of(table: Table, action: Action) -> str:
    dice = KeyedDice(table.setup.secret, table.throws + 1)
    return table.rules.draw(table.state, action, dice) if action.throws else ""


def _move(table: Table, action: Action, cause: Cause) -> DraftEntry:
    return DraftEntry(table.seats[table.current.seat], cause, action.token, outcome_of(table, action))


def _seat(table: Table, player: Player, earlier_numbers: Iterator[int]) -> DraftEntry:
    if len(table.seats) >= MAX_SEATS:
        raise Refusal(f"All {MAX_SEATS} seats are taken.")
    return DraftEntry(next(earlier_numbers, len(table.players)), Cause.PLAYER, Op.JOIN, newcomer=player)


def _seat_of(table: Table, user_id: int) -> int:
    seat = table.seat_of(user_id)
    if seat is not None:
        return seat
    if table.phase is Phase.LOBBY:
        raise Refusal("You have no seat at this table. Press Join to take one.")
    was_in = any(player.user_id == user_id for player in table.seated)
    raise Refusal("You are out of this game." if was_in else "You are not in this game. Join the next one!")


def _require_lobby(table: Table) -> None:
    if table.phase is not Phase.LOBBY:
        raise Stale("The game has already begun.")


def _require_version(table: Table, version: int) -> None:
    if version != table.version:
        raise Stale("The game has moved on since that click, so it changed nothing.")
