"""A table: who sits at it, what they play and how far they are, with the format and venue that it is played in."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple

from bot.games.party import PartyState
from bot.games.rules import Action, Event, Rules, State
from bot.tables.entries import Cause, DraftEntry, Entry, Op
from bot.tables.options import Options
from bot.tables.players import Player
from bot.words import ENGLISH

LOBBY_SECONDS = 600  # at least; also how long a game waits for a lone person who set no timer
DOUBLE_TAP_SECONDS = 2
REVIEW_JOB = "review"  # the kind of job that reviews a finished game
NO_SERVER = 0  # the `guild_id` of a direct table


class Phase(StrEnum):
    LOBBY = "lobby"
    PLAYING = "playing"
    FINISHED = "finished"  # with a result
    STOPPED = "stopped"  # begun, and ended without one
    CLOSED = "closed"  # never begun


class StopReason(StrEnum):
    ASKED = "asked"
    IDLE = "idle"
    UNREACHABLE = "unreachable"
    TOO_LONG = "too long"
    DECLINED = "declined"  # a challenge


class Stopped(NamedTuple):
    """Who stopped a table, and why."""

    by: int | None  # a player's number; the first release did not record it
    reason: StopReason


class Invitation(StrEnum):
    """Why seats are being kept for people."""

    CHALLENGE = "challenge"  # nobody else may sit down
    REMATCH = "rematch"


class Tap(NamedTuple):
    """A click or a command that changed the table."""

    player: int | None
    version: int | None  # of the decision that it was made on; None in the lobby
    at: float

    def is_recent(self, now: float) -> bool:
        """Return whether a click now could be the second of a double tap. The clock may have been set back."""
        return abs(now - self.at) < DOUBLE_TAP_SECONDS


class Venue(NamedTuple):
    """What the place of a table allows: a server that has added the bot, or anywhere else."""

    bot_can_post: bool  # if not, only the answer to a click or a command reaches the table
    has_clock: bool  # lobbies close and turns run out
    keeps_standings: bool
    moderated: bool  # it has moderators, and other channels to play in


SERVER = Venue(bot_can_post=True, has_clock=True, keeps_standings=True, moderated=True)
# A DM, a group DM, or a server that has not added the bot.
DIRECT = Venue(bot_can_post=False, has_clock=False, keeps_standings=False, moderated=False)


class Series(NamedTuple):
    """A game and its rematches."""

    id: int  # of its first game
    wins: tuple[int, ...] = ()  # in earlier games, by player number; empty where no score is kept


@dataclass(frozen=True, slots=True)
class Setup:
    """The facts about a table that are fixed when it opens."""

    id: int
    guild_id: int
    channel_id: int
    rules: Rules[Any]
    format: "Format"
    options: Options
    secret: bytes = field(repr=False)
    timer_chosen: bool  # by whoever opened it, rather than being the default
    parent_id: int | None = None  # the channel of a thread that was opened for games
    language: str = ENGLISH  # of its shared messages
    restored: bool = False  # it was live in a backup that has been restored, so its secret may have been shown
    series: Series | None = None  # of a rematch


class Table(NamedTuple):
    """A game as its log leaves it: who sits where, and the state of play.

    It is a tuple rather than a dataclass because each move copies it, and a tuple copies several times faster.
    """

    setup: Setup
    players: tuple[Player, ...] = ()  # everyone whom the log names; it knows them by their index here
    seats: tuple[int, ...] = ()  # players, in seat order
    phase: Phase = Phase.LOBBY
    length: int = 0  # of the log
    version: int = 0  # names the decision at hand; a click made for another one is stale
    state: State | None = None
    throws: int = 0
    picked: str = ""  # the keep chosen for this decision, if not the default
    warned: frozenset[int] = frozenset()  # seats whose last decision timed out
    headline: tuple[Event, ...] = ()  # what led to the decision at hand
    recent: tuple[Event, ...] = ()  # how the last few turns ended
    invitation: Invitation | None = None
    awaited: tuple[int, ...] = ()  # players who are invited, and have not answered
    barred: frozenset[int] = frozenset()  # players whom the host removed
    picks: int = 0  # during this decision
    threw: frozenset[int] = frozenset()  # seats
    conceded: frozenset[int] = frozenset()  # seats that went out after someone had banked the target
    smaller_keep: str = ""  # what the last move kept, if it could have kept more
    taps: tuple[Tap, ...] = ()  # the last few
    last_ratings: tuple[tuple[int, float], ...] = ()  # by player, of those who asked to be forgotten
    stop: Stopped | None = None
    organiser: int | None = None  # the player who hosts the lobby, with or without a seat
    host_seen_at: float = 0  # when the lobby's host last changed it, or became its host

    @property
    def id(self) -> int:
        return self.setup.id

    @property
    def rules(self) -> Rules[Any]:
        return self.setup.rules

    @property
    def options(self) -> Options:
        return self.setup.options

    @property
    def format(self) -> "Format":
        return self.setup.format

    @property
    def venue(self) -> Venue:
        return DIRECT if self.setup.guild_id == NO_SERVER else SERVER

    @property
    def counts(self) -> bool:
        """Whether its result can give anyone a win, a rating, a feat or a title."""
        return self.venue.keeps_standings and not self.setup.restored

    @property
    def rated(self) -> bool:
        """Whether it counts towards ratings and accuracy."""
        return self.format.rated and self.counts and not self.options.coach

    @property
    def party_state(self) -> PartyState:
        """The state of a party that has begun."""
        if not isinstance(self.state, PartyState):
            raise ValueError("this is no party, or it has not begun")
        return self.state

    @property
    def command(self) -> str:
        """The command group, such as "pigs", whose `status` and `leave` serve this table."""
        return self.format.command(self.rules)

    @property
    def timed(self) -> bool:
        """Whether turns run out. A lone person keeps nobody waiting, so has a clock only by choice."""
        return self.venue.has_clock and (not self.solo or self.setup.timer_chosen)

    @property
    def solo(self) -> bool:
        """Whether no more than one person has sat down, with or without computers."""
        return sum(not player.level for player in self.seated) <= 1

    @property
    def counted_seats(self) -> tuple[int, ...]:
        """The seats that count in ratings and wins."""
        return self.format.counted_seats(self)

    @property
    def forgotten_ratings(self) -> dict[int, float]:
        """The last ratings, by seat, of people who asked to be forgotten during the game."""
        return {self.seats.index(number): rating for number, rating in self.last_ratings if number in self.seats}

    @property
    def seats_claimed(self) -> int:
        """The number of seats that are taken, or kept for someone who is invited."""
        return len(self.seats) + len(self.awaited)

    @property
    def host_number(self) -> int | None:
        """The host's index in `players`. Unlike their name or id, it is the same on replay after /forget-me."""
        if self.organiser is not None:
            return self.organiser
        return next((self.seats[seat] for seat in self.active_seats if self.player_at(seat).level is None), None)

    @property
    def host(self) -> Player | None:
        """The lobby's organiser, or else the person who has sat longest, of those who are still in."""
        return None if (number := self.host_number) is None else self.players[number]

    @property
    def live(self) -> bool:
        return self.phase in (Phase.LOBBY, Phase.PLAYING)

    @property
    def current(self) -> State:
        """The state of a game that has begun."""
        if self.state is None:
            raise ValueError("the game has not begun")
        return self.state

    @property
    def turn(self) -> int:
        return self.state.turn if self.state else 0

    @property
    def seated(self) -> tuple[Player, ...]:
        return tuple(map(self.players.__getitem__, self.seats))

    @property
    def in_turn(self) -> Player:
        """The player whose turn it is."""
        return self.player_at(self.current.seat)

    @property
    def active_seats(self) -> tuple[int, ...]:
        """The seats that are still in the game."""
        return self.state.playing if self.state else tuple(range(len(self.seats)))

    @property
    def people(self) -> list[Player]:
        """The people who are still in."""
        return [player for seat in self.active_seats if (player := self.player_at(seat)).level is None]

    @property
    def actions(self) -> tuple[Action, ...]:
        """The legal moves of the player in turn."""
        return self.rules.actions(self.state) if self.phase is Phase.PLAYING else ()

    @property
    def keep(self) -> str:
        """The dice that a Roll or Stay would keep now."""
        return self.picked or (actions[0].keep if (actions := self.actions) else "")

    def player_at(self, seat: int) -> Player:
        return self.players[self.seats[seat]]

    def seat_of(self, user_id: int) -> int | None:
        """Return a person's seat, or None if they have none or are out."""
        for seat in self.active_seats:
            if self.players[self.seats[seat]].user_id == user_id:
                return seat
        return None

    def expects(self, user_id: int) -> bool:
        """Return whether a person is still in, or is invited."""
        return self.seat_of(user_id) is not None or self.number_of(user_id) in self.awaited

    def idle_for(self, seconds: float, now: float) -> bool:
        """Return whether nobody has changed the table for so many seconds."""
        return all(now - tap.at > seconds for tap in self.taps)

    def number_of(self, user_id: int) -> int | None:
        """Return a person's index in `players`, which is how the log names them, whether or not they have a seat."""
        return next((number for number, player in enumerate(self.players) if player.user_id == user_id), None)

    def tapped_twice(self, user_id: int, version: int | None, now: float) -> bool:
        """Return whether a click only repeats the person's own last one.

        It does if it is for a `version` that they have answered, or comes within two seconds. A move, which has a
        version, never repeats a click in the lobby.
        """
        number = self.number_of(user_id)
        own = (tap for tap in self.taps if number is not None and tap.player == number)
        if version is None:
            return any(tap.is_recent(now) for tap in own)
        return any(tap.version == version or tap.is_recent(now) for tap in own if tap.version)

    def just_changed_by(self, user_id: int, now: float) -> bool:
        """Return whether this person's tap was the last, and so recent that a second may land on what it drew."""
        return any(tap.is_recent(now) and tap.player == self.number_of(user_id) for tap in self.taps[-1:])


class Format(ABC):
    """How a table is run around its rules: in turns, or as a party. Shared code asks it rather than testing for one.

    `bot.tables.formats` has the formats. One with settings of its own is a frozen dataclass, whose fields are stored.
    """

    key: ClassVar[str]
    needs_host: ClassVar[bool] = True  # its lobby closes when no person has a seat
    fixed_lobby_clock: ClassVar[bool] = False  # if not, each change of the lobby starts its clock afresh
    always_pings_the_invited: ClassVar[bool] = False  # its first scorepad does so even if a crash comes before it
    most_seats: ClassVar[int]
    timers: ClassVar[range]  # what the `timer` option may be
    takes_turns: ClassVar[bool]  # one player is in turn and is waited for; if not, the clock throws for everyone
    draws_first_player: ClassVar[bool]
    admits_computers: ClassVar[bool]
    admits_latecomers: ClassVar[bool]
    invites_to_rematch: ClassVar[bool]  # the same players; if not, a rematch is an open lobby
    rated: ClassVar[bool]
    reviewed: ClassVar[bool]  # it has win chances while it runs, and a review afterwards

    def permit(self, table: Table, request: object) -> None:  # noqa: B027 - most formats add no refusals
        """Raise Refusal for a request that tables of this format do not take."""

    def lobby_seconds(self, table: Table, now: float) -> float:
        """Return how long from now the lobby may stay open."""
        return max(LOBBY_SECONDS, table.options.timer)

    def lobby_time_up(self, table: Table) -> DraftEntry:
        """Return the entry that follows when the lobby's clock runs out."""
        return DraftEntry(None, Cause.TIMEOUT, Op.STOP)

    def jobs_at_end(self, table: Table) -> tuple[str, ...]:
        """Return the kinds of job that are stored with a table's last move, each with the game's id as its subject."""
        reviewed = self.reviewed and table.phase is Phase.FINISHED and table.venue.keeps_standings
        return (REVIEW_JOB,) if reviewed else ()

    @abstractmethod
    def command(self, rules: Rules[Any]) -> str:
        """Return the name of the command group whose `status`, `leave` and `stop` serve such a table."""

    @abstractmethod
    def opening_command(self, rules: Rules[Any]) -> str:
        """Return the slash command that opens such a table."""

    @abstractmethod
    def describe_clock(self, time: str) -> str:
        """Tell players what the clock does when the timer is `time`."""

    @abstractmethod
    def require_free_seat(self, table: Table) -> None:
        """Raise Refusal if nobody else can sit down."""

    @abstractmethod
    def start(self, table: Table, user_id: int, *, moderator: bool) -> DraftEntry:
        """Return the entry with which this person starts the game. Raise Refusal if they may not."""

    @abstractmethod
    def time_up(self, table: Table) -> DraftEntry:
        """Return the entry that follows when the clock of a running game runs out."""

    @abstractmethod
    def apply(self, table: Table, entry: Entry) -> Table:
        """Return a running game's table after a move. Raise IllegalMove if the move cannot follow."""

    @abstractmethod
    def counted_seats(self, table: Table) -> tuple[int, ...]:
        """Return the seats that count in ratings and wins."""

    @abstractmethod
    def is_break(self, before: Table, after: Table) -> bool:
        """Return whether this change is a break in play, at which a buried scorepad may be reposted."""

    @abstractmethod
    def allowed_actions(self, table: Table, seat: int | None, cause: Cause) -> list[str]:
        """Return the actions that a record may give next for this seat and cause."""

    @abstractmethod
    def outcome(self, table: Table, action: str) -> str:
        """Return what the dice give for the next action, or "" if it throws nothing."""
