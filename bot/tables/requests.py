"""What people, timers and computers ask of a table. Each request decides its own log entries or refuses."""

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Protocol

from bot.games.dice import KeyedDice
from bot.games.rules import MAX_SEATS, MIN_SEATS, ROLL, Action, Verb
from bot.tables.levels import NAMES, Level
from bot.tables.log import Cause, Entry, Op, apply
from bot.tables.table import Invitation, Person, Phase, Player, StopReason, Table
from bot.words import Message

MOST_PICKS = 50  # in one decision; a roll has at most 17 keeps
LONGEST_LOBBY = 500  # entries
LONGEST_LOG = 25_000  # entries; at the highest targets, eight careless players need about 8,000 and a party 4,000


class Refusal(Exception):
    """A request that changes nothing. The message is for the person who asked."""


class Stale(Refusal):
    """The request was made for an earlier state of the table."""


class AlreadySeated(Refusal):
    """The person has the seat that they ask for."""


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
    change = Change(table, (), ())
    for request in requests:
        before = change.table
        if not (before.live or isinstance(request, Forget)):
            raise Stale(Message("That game is over."))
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
    """What a table does by itself, in the same commit."""
    table = change.table
    if table.length >= LONGEST_LOG and table.live:
        return DraftEntry(None, Cause.SYSTEM, Op.STOP, StopReason.TOO_LONG)
    if before.awaited and not table.awaited and change.entries[-1].action == Op.JOIN:
        return DraftEntry(None, Cause.SYSTEM, Op.START, str(first_seat(table)))
    return None


@dataclass(frozen=True, slots=True)
class Join:
    """Also accepts an invitation."""

    person: Person

    def decide(self, table: Table) -> DraftEntry:
        if not table.party:
            _require_lobby(table)
        number = table.number_of(self.person.user_id)
        if number in table.seats:
            _seat_of(table, self.person.user_id)  # whoever has left a party stays out of it
            raise AlreadySeated(Message("You already have a seat."))
        if number in table.barred:
            raise NotPermitted(Message("The host has removed you from this table."))
        if number not in table.awaited:
            _require_room(table)
        return _naming(table, Player(*self.person), number, Op.JOIN)


@dataclass(frozen=True, slots=True)
class Invite:
    """Keeps a seat for someone. The game begins when everyone who was invited has sat down."""

    person: Person
    invitation: Invitation

    def decide(self, table: Table) -> DraftEntry:
        _require_room(table)
        number = table.number_of(self.person.user_id)
        return _naming(table, Player(*self.person), number, Op.INVITE)._replace(outcome=self.invitation)


@dataclass(frozen=True, slots=True)
class AnswerChallenge:
    person: Person
    accept: bool

    def decide(self, table: Table) -> DraftEntry:
        _require_lobby(table)
        if table.number_of(self.person.user_id) not in table.awaited:
            raise NotPermitted(Message("Only the person who was challenged can answer."))
        return (Join(self.person) if self.accept else Leave(self.person.user_id)).decide(table)


@dataclass(frozen=True, slots=True)
class SetTarget:
    user_id: int
    target: int

    def decide(self, table: Table) -> DraftEntry:
        _require_lobby(table)
        _require_host(table, self.user_id)
        _require_short_lobby(table)
        if self.target not in table.rules.targets:
            raise Refusal(Message("That target is not one that this game offers."))
        return DraftEntry(table.number_of(self.user_id), Cause.PLAYER, Op.TARGET, str(self.target))


@dataclass(frozen=True, slots=True)
class RemovePerson:
    user_id: int
    player: int

    def decide(self, table: Table) -> DraftEntry:
        _require_lobby(table)
        _require_host(table, self.user_id)
        if self.player not in (*table.seats, *table.awaited):
            raise Refusal(Message("That person has already gone."))
        themselves = self.player == table.number_of(self.user_id)
        return DraftEntry(self.player, Cause.PLAYER, Op.LEAVE if themselves else Op.REMOVE)


@dataclass(frozen=True, slots=True)
class AddComputer:
    user_id: int
    level: Level
    version: int | None = None

    def decide(self, table: Table) -> DraftEntry:
        _require_lobby(table)
        _seat_of(table, self.user_id)
        if table.party:
            raise Refusal(Message("Computers do not play at parties."))
        if self.version not in (None, table.version):
            raise Stale(Message("A computer has just come or gone. Press again to add another."))
        taken = {player.name for player in table.seated if player.level}
        names = (NAMES[self.level] + (f" {copy}" if copy > 1 else "") for copy in count(1))
        computer = Player(None, next(name for name in names if name not in taken), self.level)
        _require_room(table)
        return _naming(table, computer, table.players.index(computer) if computer in table.players else None, Op.JOIN)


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
    moderator: bool = False

    def decide(self, table: Table) -> DraftEntry:
        _require_lobby(table)
        if table.party:
            return self._of_party(table)
        seat = _seat_of(table, self.user_id)
        if table.invitation is Invitation.CHALLENGE:
            raise Refusal(Message("The game begins when the challenge is accepted."))
        if len(table.seats) < MIN_SEATS:
            raise Refusal(Message("It takes two. Wait for a friend, or add a computer."))
        return DraftEntry(table.seats[seat], Cause.PLAYER, Op.START, str(first_seat(table)))

    def _of_party(self, table: Table) -> DraftEntry:
        if not (self.moderator or _is_host(table, self.user_id)):
            raise NotPermitted(Message("Only the host, or someone with Manage Messages, can start the party."))
        if len(table.seats) < MIN_SEATS:
            raise Refusal(Message("It takes two. Wait for a friend."))
        return DraftEntry(table.number_of(self.user_id), Cause.PLAYER, Op.START, "0")


@dataclass(frozen=True, slots=True)
class Leave:
    user_id: int
    confirmed: bool = False  # giving up a running game needs this

    def decide(self, table: Table) -> DraftEntry:
        if (number := table.number_of(self.user_id)) in table.awaited:
            return DraftEntry(number, Cause.PLAYER, Op.LEAVE)
        seat = _seat_of(table, self.user_id)
        if table.phase is Phase.PLAYING and not self.confirmed:
            raise Unconfirmed(Message("The game has begun. To give it up, use `/{game} leave`.", game=table.command))
        return DraftEntry(table.seats[seat], Cause.PLAYER, Op.LEAVE)


@dataclass(frozen=True, slots=True)
class Stop:
    user_id: int
    moderator: bool
    confirmed: bool = False
    name: str = ""  # for the scorepad to say who stopped it

    def decide(self, table: Table) -> DraftEntry:
        self._require_permission(table)
        if table.phase is Phase.PLAYING and not self.confirmed:
            raise Unconfirmed(
                Message("The game has just begun. Use `/{game} stop` again to end it.", game=table.command)
            )
        number = table.number_of(self.user_id)
        if number is None and self.name:
            return _naming(table, Player(self.user_id, self.name), None, Op.STOP)
        return DraftEntry(number, Cause.PLAYER, Op.STOP)

    def _require_permission(self, table: Table) -> None:
        seat, game = table.seat_of(self.user_id), table.command
        alone = seat is not None and len(table.people) == 1
        if alone and not table.direct and sum(not table.player_at(s).level for s in table.counted_seats) > 1:
            raise NotPermitted(
                Message("Someone has gone out, so this game gets a result. Play on, or use `/{game} leave`.", game=game)
            )
        hosts_lobby = table.phase is Phase.LOBBY and _is_host(table, self.user_id)
        if not (self.moderator or alone or hosts_lobby or (table.direct and table.state and seat is not None)):
            raise NotPermitted(
                Message(
                    "Only someone with Manage Messages, the only person at the table or a lobby's host "
                    "can stop it. To give up your own seat, use `/{game} leave`.",
                    game=game,
                )
            )


@dataclass(frozen=True, slots=True)
class Pick:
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
        if table.phase is Phase.LOBBY or not table.timed:
            return DraftEntry(None, Cause.TIMEOUT, Op.STOP)
        if table.party:
            return DraftEntry(None, Cause.SYSTEM, ROLL.token, party_throws(table))
        return DraftEntry(table.seats[table.current.seat], Cause.TIMEOUT, timeout_action(table, table.keep))


@dataclass(frozen=True, slots=True)
class Abandon:
    """The bot ends a game with no result."""

    reason: StopReason = StopReason.UNREACHABLE

    def decide(self, table: Table) -> DraftEntry:
        return DraftEntry(None, Cause.SYSTEM, Op.STOP, self.reason)


@dataclass(frozen=True, slots=True)
class Forget:
    """Goes through the log so that every process that holds the table learns of it."""

    user_id: int
    rating: float | None = None  # the others are rated against it when the game ends

    def decide(self, table: Table) -> DraftEntry:
        if (number := table.number_of(self.user_id)) is None:
            raise NotSeated(Message("You are not in this game."))
        needed = self.rating is not None and table.phase is Phase.PLAYING and table.rated and number in table.seats
        return DraftEntry(number, Cause.PLAYER, Op.FORGET, repr(self.rating) if needed else "")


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
    if seat != table.current.seat or table.party:
        raise OutOfTurn(Message("It's not your turn yet."))


def first_seat(table: Table) -> int:
    return KeyedDice(table.setup.secret, 0).below(len(table.seats))


def outcome_of(table: Table, action: Action) -> str:
    dice = KeyedDice(table.setup.secret, table.throws + 1)
    return table.rules.draw(table.state, action, dice) if action.throws else ""


def party_throws(table: Table) -> str:
    """The next throw, or those of a tie-break. Each has its own counter."""
    counts = range(table.throws, table.throws + table.party_state.throws_due)
    return " ".join(outcome_of(table._replace(throws=thrown), ROLL) for thrown in counts)


def _move(table: Table, action: Action, cause: Cause) -> DraftEntry:
    return DraftEntry(table.seats[table.current.seat], cause, action.token, outcome_of(table, action))


def _naming(table: Table, player: Player, earlier_number: int | None, action: Op) -> DraftEntry:
    number = len(table.players) if earlier_number is None else earlier_number
    return DraftEntry(number, Cause.PLAYER, action, newcomer=player)


def require_free_seat(table: Table) -> None:
    if len(table.seats) + len(table.awaited) >= MAX_SEATS:
        raise Refusal(
            Message(
                "All {seats} seats are taken. Open a second table in another channel or thread, "
                "or let everyone play at once with `/pigs party`.",
                seats=MAX_SEATS,
            )
        )


def _require_room(table: Table) -> None:
    if table.invitation is Invitation.CHALLENGE:
        raise NotPermitted(Message("Only the person who was challenged can answer."))
    if not table.party:
        require_free_seat(table)
    elif len(table.seats) >= table.most_seats:
        raise Refusal(Message("The party is full: all {seats} places are taken.", seats=table.most_seats))
    elif table.state and table.party_state.tied:
        raise Stale(Message("Only the tie-break is left. Join the next party!"))
    _require_short_lobby(table)


def _require_short_lobby(table: Table) -> None:
    if table.length >= LONGEST_LOBBY and table.phase is Phase.LOBBY:
        raise Refusal(Message("This lobby has changed too often. Start the game, or close it and open another."))


def _is_host(table: Table, user_id: int) -> bool:
    return table.host is not None and table.host.user_id == user_id


def _require_host(table: Table, user_id: int) -> None:
    if not _is_host(table, user_id):
        raise NotPermitted(Message("Only the host can change that."))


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
