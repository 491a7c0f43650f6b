"""The requests that set a table up, change who sits at it, or stop it."""

from dataclasses import dataclass
from itertools import count

from bot.tables.entries import Cause, DraftEntry, Op
from bot.tables.players import COMPUTER_NAMES, Level, Person, Player
from bot.tables.refusals import AlreadySeated, NotPermitted, NotSeated, Refusal, Stale, Unconfirmed
from bot.tables.table import Invitation, Phase, StopReason, Table
from bot.words import Message

LONGEST_LOBBY = 500  # entries


@dataclass(frozen=True, slots=True)
class Join:
    """A person takes a seat, or accepts an invitation."""

    person: Person

    def decide(self, table: Table) -> DraftEntry:
        if not table.format.admits_latecomers:
            require_lobby(table)
        number = table.number_of(self.person.user_id)
        if number in table.seats:
            require_seat(table, self.person.user_id)  # whoever has left a party stays out of it
            raise AlreadySeated(Message("You already have a seat."))
        if number in table.barred:
            raise NotPermitted(Message("The host has removed you from this table."))
        if number not in table.awaited:
            _require_room(table)
        return _entry_naming(table, Player(*self.person), number, Op.JOIN)


@dataclass(frozen=True, slots=True)
class Invite:
    """A seat is kept for someone. The game begins when everyone who was invited has sat down."""

    person: Person
    invitation: Invitation

    def decide(self, table: Table) -> DraftEntry:
        _require_room(table)
        number = table.number_of(self.person.user_id)
        return _entry_naming(table, Player(*self.person), number, Op.INVITE)._replace(outcome=self.invitation)


@dataclass(frozen=True, slots=True)
class AnswerChallenge:
    """The person who was challenged accepts or declines."""

    person: Person
    accept: bool

    def decide(self, table: Table) -> DraftEntry:
        require_lobby(table)
        if table.number_of(self.person.user_id) not in table.awaited:
            raise NotPermitted(Message("Only the person who was challenged can answer."))
        return (Join(self.person) if self.accept else Leave(self.person.user_id)).decide(table)


@dataclass(frozen=True, slots=True)
class SetTarget:
    """The host changes the score that wins."""

    user_id: int
    target: int

    def decide(self, table: Table) -> DraftEntry:
        require_lobby(table)
        _require_host(table, self.user_id)
        _require_short_lobby(table)
        if self.target not in table.rules.targets:
            raise Refusal(Message("That target is not one that this game offers."))
        return DraftEntry(table.number_of(self.user_id), Cause.PLAYER, Op.TARGET, str(self.target))


@dataclass(frozen=True, slots=True)
class RemovePerson:
    """The host takes a person out of the lobby."""

    user_id: int
    player: int

    def decide(self, table: Table) -> DraftEntry:
        require_lobby(table)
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
        require_lobby(table)
        require_seat(table, self.user_id)
        if not table.format.admits_computers:
            raise Refusal(Message("Computers do not play at parties."))
        if self.version not in (None, table.version):
            raise Stale(Message("A computer has just come or gone. Press again to add another."))
        taken = {player.name for player in table.seated if player.level}
        names = (COMPUTER_NAMES[self.level] + (f" {copy}" if copy > 1 else "") for copy in count(1))
        computer = Player(None, next(name for name in names if name not in taken), self.level)
        _require_room(table)
        return _entry_naming(
            table, computer, table.players.index(computer) if computer in table.players else None, Op.JOIN
        )


@dataclass(frozen=True, slots=True)
class RemoveComputer:
    user_id: int
    player: int

    def decide(self, table: Table) -> DraftEntry:
        require_lobby(table)
        require_seat(table, self.user_id)
        if self.player not in table.seats or not table.players[self.player].level:
            raise Refusal(Message("That computer has already gone."))
        return DraftEntry(self.player, Cause.PLAYER, Op.LEAVE)


@dataclass(frozen=True, slots=True)
class Leave:
    """A person gives up their seat, or turns down an invitation."""

    user_id: int
    confirmed: bool = False  # giving up a running game needs this

    def decide(self, table: Table) -> DraftEntry:
        if (number := table.number_of(self.user_id)) in table.awaited:
            return DraftEntry(number, Cause.PLAYER, Op.LEAVE)
        seat = require_seat(table, self.user_id)
        if table.phase is Phase.PLAYING and not self.confirmed:
            raise Unconfirmed(Message("The game has begun. To give it up, use `/{game} leave`.", game=table.command))
        return DraftEntry(table.seats[seat], Cause.PLAYER, Op.LEAVE)


@dataclass(frozen=True, slots=True)
class Stop:
    """A person closes a lobby, or ends a game with no result."""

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
            return _entry_naming(table, Player(self.user_id, self.name), None, Op.STOP)
        return DraftEntry(number, Cause.PLAYER, Op.STOP)

    def _require_permission(self, table: Table) -> None:
        seat, game = table.seat_of(self.user_id), table.command
        if not table.venue.moderated:
            if not (self.moderator or table.expects(self.user_id)):
                raise NotPermitted(who_may_stop_a_direct_table(table))
            return
        alone = seat is not None and len(table.people) == 1
        if alone and sum(not table.player_at(s).level for s in table.counted_seats) > 1:
            raise NotPermitted(
                Message("Someone has gone out, so this game gets a result. Play on, or use `/{game} leave`.", game=game)
            )
        hosts_lobby = table.phase is Phase.LOBBY and is_host(table, self.user_id)
        if not (self.moderator or alone or hosts_lobby):
            raise NotPermitted(
                Message(
                    "Only someone with Manage Messages, the only person at the table or a lobby's host "
                    "can stop it. To give up your own seat, use `/{game} leave`.",
                    game=game,
                )
            )


@dataclass(frozen=True, slots=True)
class CloseEmptyLobby:
    """A host closes their lobby to make way for another, provided that nobody has joined it or is invited."""

    user_id: int

    def decide(self, table: Table) -> DraftEntry:
        if not is_alone_in_lobby(table, self.user_id):
            raise Stale(Message("Someone was in time."))
        return DraftEntry(table.number_of(self.user_id), Cause.PLAYER, Op.STOP)


@dataclass(frozen=True, slots=True)
class Abandon:
    """The bot ends a game with no result."""

    reason: StopReason = StopReason.UNREACHABLE

    def decide(self, table: Table) -> DraftEntry:
        return DraftEntry(None, Cause.SYSTEM, Op.STOP, self.reason)


@dataclass(frozen=True, slots=True)
class Forget:
    """A person's name and id are taken off the table.

    It is logged, so that every process with the table learns of it.
    """

    user_id: int
    rating: float | None = None  # the others are rated against it when the game ends

    def decide(self, table: Table) -> DraftEntry:
        if (number := table.number_of(self.user_id)) is None:
            raise NotSeated(Message("You are not in this game."))
        needed = self.rating is not None and table.phase is Phase.PLAYING and table.rated and number in table.seats
        return DraftEntry(number, Cause.PLAYER, Op.FORGET, repr(self.rating) if needed else "")


@dataclass(frozen=True, slots=True)
class UnseatForgotten:
    """The bot unseats a person who was forgotten while the game was set aside, and so could not leave it."""

    seat: int

    def decide(self, table: Table) -> DraftEntry:
        return DraftEntry(table.seats[self.seat], Cause.PLAYER, Op.LEAVE)


def who_may_stop_a_direct_table(table: Table) -> Message:
    return Message("Its players can end it with `/{game} stop`, and after an idle day anyone can.", game=table.command)


def require_seat(table: Table, user_id: int) -> int:
    """Return a person's seat. Raises NotSeated, with the reason, if they have none."""
    seat = table.seat_of(user_id)
    if seat is not None:
        return seat
    if table.phase is Phase.LOBBY and table.invitation is Invitation.CHALLENGE:
        raise NotSeated(Message("Only the challenger can do that."))
    if table.phase is Phase.LOBBY:
        raise NotSeated(Message("You have no seat at this table. Press Join to take one."))
    was_in = any(player.user_id == user_id for player in table.seated)
    raise NotSeated(
        Message("You are out of this game.") if was_in else Message("You are not in this game. Join the next one!")
    )


def require_lobby(table: Table) -> None:
    if table.phase is not Phase.LOBBY:
        raise Stale(Message("The game has already begun."))


def is_host(table: Table, user_id: int) -> bool:
    return table.host is not None and table.host.user_id == user_id


def is_alone_in_lobby(table: Table, user_id: int) -> bool:
    """Return whether a person hosts a lobby that no other person has joined or is invited to."""
    company = table.awaited or any(person.user_id != user_id for person in table.people)
    return table.phase is Phase.LOBBY and is_host(table, user_id) and not company


def _entry_naming(table: Table, player: Player, earlier_number: int | None, action: Op) -> DraftEntry:
    """Return an entry for a player whose name is stored with it. One who was here before keeps their number."""
    number = len(table.players) if earlier_number is None else earlier_number
    return DraftEntry(number, Cause.PLAYER, action, newcomer=player)


def _require_room(table: Table) -> None:
    """Raise Refusal unless someone who was not invited may sit down."""
    if table.invitation is Invitation.CHALLENGE:
        raise NotPermitted(Message("Only the person who was challenged can answer."))
    table.format.require_free_seat(table)
    _require_short_lobby(table)


def _require_short_lobby(table: Table) -> None:
    """Refuse a change once the lobby's log has `LONGEST_LOBBY` entries."""
    if table.length >= LONGEST_LOBBY and table.phase is Phase.LOBBY:
        raise Refusal(Message("This lobby has changed too often. Start the game, or close it and open another."))


def _require_host(table: Table, user_id: int) -> None:
    if not is_host(table, user_id):
        raise NotPermitted(Message("Only the host can change that."))
