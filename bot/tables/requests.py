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
from bot.words import Message


class Refusal(Exception):
    """A request that changes nothing. The message is for the person who asked."""


class Stale(Refusal):
    """The request was made for an earlier state of the table."""


class NotSeated(Refusal):
    """The person has no seat at the table, or has lost it."""


class OutOfTurn(Refusal):
    """It is not for this player to move now."""


class NotPermitted(Refusal):
    """The request is for someone else to make."""


class Unconfirmed(Refusal):
    """The request would give up a running game, and the person may not know that it has begun."""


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
            raise Stale(Message("That game is over."))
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
            raise Refusal(Message("You already have a seat."))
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
            raise Stale(Message("A computer has just come or gone. Press again to add another."))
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
            raise Refusal(Message("That computer has already gone."))
        return DraftEntry(self.player, Cause.PLAYER, Op.LEAVE)


@dataclass(frozen=True, slots=True)
class Start:
    user_id: int

    def decide(self, table: Table) -> DraftEntry:
        _require_lobby(table)
        seat = _seat_of(table, self.user_id)
        if len(table.seats) < MIN_SEATS:
            raise Refusal(Message("It takes two. Wait for a friend, or add a computer."))
        return DraftEntry(table.seats[seat], Cause.PLAYER, Op.START, str(first_seat(table)))


@dataclass(frozen=True, slots=True)
class Leave:
    user_id: int
    confirmed: bool = False  # giving up a running game needs this

    def decide(self, table: Table) -> DraftEntry:
        seat = _seat_of(table, self.user_id)
        if table.phase is Phase.PLAYING and not self.confirmed:
            raise Unconfirmed(Message("The game has begun. To give it up, use `/{game} leave`.", game=table.rules.key))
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
            raise NotPermitted(
                Message(
                    "Only someone with Manage Messages, the only person at the table or a lobby's starter "
                    "can stop it. To give up your own seat, use `/{game} leave`.",
                    game=table.rules.key,
                )
            )
        if table.phase is Phase.PLAYING and not self.confirmed:
            raise Unconfirmed(
                Message("The game has just begun. Use `/{game} stop` again to end it.", game=table.rules.key)
            )
        return DraftEntry(None, Cause.PLAYER, Op.STOP)


@dataclass(frozen=True, slots=True)
class Pick:
    user_id: int
    version: int
    keep: str

    def decide(self, table: Table) -> DraftEntry:
        require_turn(table, self.user_id, self.version)
        if not self.keep or all(action.keep != self.keep for action in table.actions):
            raise Refusal(Message("Those dice cannot be kept."))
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
            raise Refusal(Message("That keep leaves no dice to roll. Stay, or keep fewer."))
        raise Refusal(Message("Roll first.") if self.verb is Verb.STAY else Message("There is no turn to continue."))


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
            raise Refusal(Message("Someone was in time."))
        if table.phase is Phase.LOBBY:
            return DraftEntry(None, Cause.TIMEOUT, Op.STOP)
        return DraftEntry(table.seats[table.current.seat], Cause.TIMEOUT, timeout_action(table, table.keep))


@dataclass(frozen=True, slots=True)
class Abandon:
    """The channel is gone, or another game has taken it."""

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
        raise NotSeated(Message("You are not in this game."))


@dataclass(frozen=True, slots=True)
class UnseatForgotten:
    """For a person who was forgotten while the game was set aside, and so could not leave it."""

    seat: int

    def decide(self, table: Table) -> DraftEntry:
        return DraftEntry(table.seats[self.seat], Cause.PLAYER, Op.LEAVE)


def moment_of(table: Table) -> int:
    """Changes whenever the clock starts afresh: at each decision, and at anything that happens in a lobby."""
    return table.length if table.phase is Phase.LOBBY else table.version


def timeout_action(table: Table, keep: str) -> str:
    """What running out of time does for the player in turn, who has picked `keep`."""
    if table.current.seat in table.warned:
        return Op.LEAVE
    stay = Action(Verb.STAY, keep)
    return stay.token if stay in table.actions else Op.PASS


def require_turn(table: Table, user_id: int, version: int) -> None:
    if table.phase is not Phase.PLAYING:
        raise Refusal(Message("The game has not begun.") if table.live else Message("That game is over."))
    seat = _seat_of(table, user_id)
    _require_version(table, version)
    if seat != table.current.seat:
        raise OutOfTurn(Message("It's not your turn yet."))


def first_seat(table: Table) -> int:
    return KeyedDice(table.setup.secret, 0).below(len(table.seats))


def outcome_of(table: Table, action: Action) -> str:
    dice = KeyedDice(table.setup.secret, table.throws + 1)
    return table.rules.draw(table.state, action, dice) if action.throws else ""


def _move(table: Table, action: Action, cause: Cause) -> DraftEntry:
    return DraftEntry(table.seats[table.current.seat], cause, action.token, outcome_of(table, action))


def _seat(table: Table, player: Player, earlier_numbers: Iterator[int]) -> DraftEntry:
    if len(table.seats) >= MAX_SEATS:
        raise Refusal(Message("All {seats} seats are taken.", seats=MAX_SEATS))
    return DraftEntry(next(earlier_numbers, len(table.players)), Cause.PLAYER, Op.JOIN, newcomer=player)


def _seat_of(table: Table, user_id: int) -> int:
    seat = table.seat_of(user_id)
    if seat is not None:
        return seat
    if table.phase is Phase.LOBBY:
        raise NotSeated(Message("You have no seat at this table. Press Join to take one."))
    was_in = any(player.user_id == user_id for player in table.seated)
    raise NotSeated(
        Message("You are out of this game.") if was_in else Message("You are not in this game. Join the next one!")
    )


def _require_lobby(table: Table) -> None:
    if table.phase is not Phase.LOBBY:
        raise Stale(Message("The game has already begun."))


def _require_version(table: Table, version: int) -> None:
    if version != table.version:
        raise Stale(Message("The game has moved on since that click, so it changed nothing."))
