"""A table: who sits at it, what they play and how far they are."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple, Self

from bot.games.party import MAX_GUESTS, Party, PartyState
from bot.games.rules import MAX_SEATS, Action, Event, Rules, State
from bot.words import ENGLISH, Message

TIMERS = range(15, 86_401)
DEFAULT_TIMER = 90
PACES = range(4, 31)  # a party's timer: the seconds between its throws
DEFAULT_PACE = 8
LOBBY_SECONDS = 600  # at least; also how long a game waits for a lone person who set no timer
DOUBLE_TAP_SECONDS = 2
NO_SERVER = 0  # the `guild_id` of a direct table


class Level(StrEnum):
    """How well a computer plays."""

    BEGINNER = "beginner"
    STEADY = "steady"
    PERFECT = "perfect"


DEFAULT_LEVEL = Level.STEADY
COMPUTER_NAMES = {Level.BEGINNER: "Truffle", Level.STEADY: "Barnaby", Level.PERFECT: "The Duchess"}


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
    by: int | None  # a player's number; the first release did not record it
    reason: StopReason


class Invitation(StrEnum):
    CHALLENGE = "challenge"  # nobody else may sit down
    REMATCH = "rematch"


class Tap(NamedTuple):
    """A click or a command that changed the table."""

    player: int | None
    version: int | None  # of the decision that it was made on; None in the lobby
    at: float


class BadOption(ValueError):
    """The message is for the person who chose it."""

    def __init__(self, option: str, message: Message) -> None:
        super().__init__(message)
        self.option = option


@dataclass(frozen=True, slots=True)
class Options:
    target: int
    house: frozenset[str]
    timer: int = DEFAULT_TIMER
    coach: bool = False

    def written_out(self, rules: Rules[Any]) -> dict[str, int]:
        """Plain values with no default left implicit, so that a later default cannot change an old game."""
        house = {rule.key: rule.key in self.house for rule in rules.house_rules}
        return {"target": self.target, "timer": self.timer, "coach": self.coach, **house}

    @classmethod
    def read(cls, rules: Rules[Any], values: Mapping[str, object]) -> Self:
        """The reverse of `written_out`. A house rule that is not mentioned is off. Raises BadOption."""
        target, timer = values.get("target"), values.get("timer")
        if type(target) is not int or target not in rules.targets:
            raise BadOption("target", Message("That target is not one that this game offers."))
        timers = PACES if isinstance(rules, Party) else TIMERS
        if type(timer) is not int or timer not in timers:
            raise BadOption(
                "timer", Message("The timer must be from {least} to {most} seconds.", least=timers[0], most=timers[-1])
            )
        house = {rule.key: values.get(rule.key, False) for rule in rules.house_rules}
        for option, value in {"coach": values.get("coach"), **house}.items():
            if not isinstance(value, bool):
                raise BadOption(option, Message("The option `{option}` must be true or false.", option=option))
        return cls(target, frozenset(key for key, on in house.items() if on), timer, bool(values["coach"]))

    @staticmethod
    def unknown_house_rules(rules: Rules[Any], values: Mapping[str, object]) -> list[str]:
        """Without a house rule that it was played by, a log might still replay, but to another game."""
        known = Options(0, frozenset()).written_out(rules)
        return [name for name, value in values.items() if value is True and name not in known]

    def carried_over(self, rules: Rules[Any]) -> Self:
        """As near to these as `rules` offer, for the rematch of a game that was played by an earlier version."""
        target = self.target if self.target in rules.targets else rules.default_target
        return replace(self, target=target, house=self.house & {rule.key for rule in rules.house_rules})


class Person(NamedTuple):
    user_id: int
    name: str


class Player(NamedTuple):
    """A person or a computer. A person who asked to be forgotten has neither an id nor a name."""

    user_id: int | None
    name: str
    level: Level | None = None


FORGOTTEN = Player(None, "")


@dataclass(frozen=True, slots=True)
class Setup:
    """What is fixed when a lobby opens."""

    id: int
    guild_id: int
    channel_id: int
    rules: Rules[Any] = field(hash=False)
    options: Options
    secret: bytes = field(repr=False)
    parent_id: int | None = None  # the channel of a thread that was opened for games
    language: str = ENGLISH  # of its shared messages
    timer_chosen: bool = True  # by whoever opened it, rather than being the default


class Table(NamedTuple):
    """A tuple rather than a dataclass because each move copies it, and a tuple copies several times faster."""

    setup: Setup
    players: tuple[Player, ...] = ()  # everyone whom the log names; it knows them by their index here
    seats: tuple[int, ...] = ()  # players, in seat order
    phase: Phase = Phase.LOBBY
    length: int = 0  # of the log
    version: int = 0  # names the decision at hand; a click made for another one is stale
    state: State | None = None
    turn_start: State | None = None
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
    taps: tuple[Tap, ...] = ()  # the last few
    last_ratings: tuple[tuple[int, float], ...] = ()  # by player, of those who asked to be forgotten
    stop: Stopped | None = None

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
    def rated(self) -> bool:
        """Whether it counts towards ratings and accuracy."""
        return not (self.options.coach or self.direct or self.party)

    @property
    def party(self) -> bool:
        """Whether everyone plays at once, so that nobody is in turn and the clock makes the throws."""
        return isinstance(self.setup.rules, Party)

    @property
    def party_state(self) -> PartyState:
        """The state of a party that has begun."""
        if not isinstance(self.state, PartyState):
            raise ValueError("this is no party, or it has not begun")
        return self.state

    @property
    def command(self) -> str:
        """What comes before `status` or `leave` for this table."""
        return Party.variant_of if self.party else self.rules.key

    @property
    def most_seats(self) -> int:
        return MAX_GUESTS if self.party else MAX_SEATS

    @property
    def direct(self) -> bool:
        """Whether it is where the bot is not, such as in a DM, so that only answers to clicks reach it."""
        return self.setup.guild_id == NO_SERVER

    @property
    def timed(self) -> bool:
        """Whether turns run out. A lone person keeps nobody waiting."""
        return not self.direct and (self.setup.timer_chosen or _has_company(self.players, self.seats))

    @property
    def counted_seats(self) -> tuple[int, ...]:
        """Someone who goes out before their own first throw counts in nobody's rating or wins."""
        if self.party and self.state:  # nor does a latecomer whose first round never came
            return tuple(seat for seat in range(len(self.seats)) if seat in self.threw or seat == self.state.winner)
        out = self.state.out if self.state else ()
        return tuple(seat for seat in range(len(self.seats)) if seat in self.threw or seat not in out)

    @property
    def forgotten_ratings(self) -> dict[int, float]:
        """By seat, so that the others are rated as if that person had only left."""
        return {self.seats.index(number): rating for number, rating in self.last_ratings if number in self.seats}

    @property
    def seats_claimed(self) -> int:
        """Taken, or kept for someone who is invited."""
        return len(self.seats) + len(self.awaited)

    @property
    def host(self) -> Player | None:
        """Of the people who are still in, the one who has sat longest."""
        return next(iter(self.people), None)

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
        return self.player_at(self.current.seat)

    @property
    def active_seats(self) -> tuple[int, ...]:
        return self.state.playing if self.state else tuple(range(len(self.seats)))

    @property
    def people(self) -> list[Player]:
        """The people who are still in."""
        return [player for seat in self.active_seats if (player := self.player_at(seat)).level is None]

    @property
    def actions(self) -> tuple[Action, ...]:
        return self.rules.actions(self.state) if self.phase is Phase.PLAYING else ()

    @property
    def keep(self) -> str:
        """What a Roll or Stay would keep now."""
        return self.picked or (actions[0].keep if (actions := self.actions) else "")

    def player_at(self, seat: int) -> Player:
        return self.players[self.seats[seat]]

    def seat_of(self, user_id: int) -> int | None:
        """The seat of a person who is still in."""
        for seat in self.active_seats:
            if self.players[self.seats[seat]].user_id == user_id:
                return seat
        return None

    def expects(self, user_id: int) -> bool:
        """Whether a person is still in, or is invited."""
        return self.seat_of(user_id) is not None or self.number_of(user_id) in self.awaited

    def idle_for(self, seconds: float, now: float) -> bool:
        return all(now - tap.at > seconds for tap in self.taps)

    def number_of(self, user_id: int) -> int | None:
        """How the log knows a person, whether or not they have a seat."""
        return next((number for number, player in enumerate(self.players) if player.user_id == user_id), None)

    def tapped_twice(self, user_id: int, version: int | None, now: float) -> bool:
        """Whether a click only repeats the person's own: it is on a screen that they have answered, or hard on it.

        A click with a `version` is a move, and no move repeats a click in the lobby.
        """
        number = self.number_of(user_id)
        own = (tap for tap in self.taps if number is not None and tap.player == number)
        if version is None:
            return any(now - tap.at < DOUBLE_TAP_SECONDS for tap in own)
        return any(tap.version == version or now - tap.at < DOUBLE_TAP_SECONDS for tap in own if tap.version)


@lru_cache(maxsize=4096)
def _has_company(players: tuple[Player, ...], seats: tuple[int, ...]) -> bool:
    return sum(not players[number].level for number in seats) > 1
