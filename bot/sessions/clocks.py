"""Decides when a computer moves, a slow player is nudged, time runs out and a party throws.

A clock runs only while its table can be reached: the time of each outage is added to it when the outage ends.
A table that stays out of reach ends with no result.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

from bot.runtime.background import Background
from bot.sessions.outages import Outages, Part
from bot.tables.options import TIMERS
from bot.tables.requests import clock_key
from bot.tables.table import LOBBY_SECONDS, Phase, Table

LONGEST_BEFORE_NUDGE = 60
SLOW_TIMER, LAST_REMINDER = 3600, 600  # a timer this long gets a reminder so long before it runs out
LONGEST_OUTAGE = 3600  # or one timer, if that is longer
LATE_ALARM = 1  # seconds; any later, and the process itself was held up
NOTICEABLE_SECONDS = 2  # a deadline that moves by less is not worth a redraw


class Timekeeping(NamedTuple):
    """What the clocks need from outside."""

    now: Callable[[], float]  # the wall clock, for the deadlines that players see
    monotonic: Callable[[], float]  # for everything else, since the wall clock can be set
    computer_delay: float
    outages: Outages


class Alarms(Protocol):
    """The actions that a clock sets off."""

    async def move_computer(self, table: Table) -> None: ...

    async def nudge(self, table: Table) -> None: ...

    async def remind(self, table: Table) -> None: ...

    async def time_up(self, table: Table) -> None: ...

    async def deadline_moved(self, table: Table) -> None: ...


@dataclass(slots=True)
class _Clock:
    """One table's clock. Its times are monotonic, but for `shown`."""

    table: Table  # as the decision began
    deadline: float | None = None  # None while a computer is in turn, and at a direct table
    announced: float | None = None  # the deadline that players were given, if any
    shown: float | None = None  # that deadline, by the wall clock
    nudges: tuple[float, ...] = ()  # seconds before the deadline, the earliest first
    counted_until: float = 0  # outages before this moment are none of this clock's business, or were given back
    out_since: float | None = None  # of outages that have ended while another goes on
    waiting: bool = False  # its alarm rang during an outage


class Clocks:
    """Runs the clock of every live table."""

    def __init__(self, alarms: Alarms, background: Background, timing: Timekeeping) -> None:
        self._alarms = alarms
        self._background = background
        self._timing = timing
        self._clocks: dict[int, _Clock] = {}

    def deadline(self, table: Table) -> float | None:
        """Return the deadline to show. This starts the clock for a new decision, and stops it at the game's end."""
        if not table.live:
            self.stop(table.id)
            return None
        clock = self._clocks[table.id] = self._running(table) or self._started(table)
        return clock.shown

    def stop(self, game_id: int) -> None:
        self._clocks.pop(game_id, None)
        self._background.unschedule(("clock", game_id))

    def give_back(self, part: Part, part_id: int, began: float) -> None:
        """Add the time of an outage that has ended to each clock that it held up."""
        outages = self._timing.outages
        if part is Part.SCOREPAD:
            affected = [self._clocks[part_id]] if part_id in self._clocks else []
        else:
            affected = [clock for clock in self._clocks.values() if (part, part_id) in outages.parts_of(clock.table)]
        for clock in affected:
            clock.out_since = min(began, clock.out_since or began)
            if outages.since(clock.table) is None:
                lost, clock.out_since = self._timing.monotonic() - max(clock.out_since, clock.counted_until), None
                self._extend(clock, lost)

    def _running(self, table: Table) -> _Clock | None:
        """Return the table's clock, if it is still for the decision at hand."""
        clock = self._clocks.get(table.id)
        return clock if clock and clock_key(clock.table) == clock_key(table) else None

    def _started(self, table: Table) -> _Clock:
        """Start a clock for a new decision."""
        now, name = self._timing.monotonic(), ("clock", table.id)
        if _computers_turn(table):
            self._background.schedule(name, self._timing.computer_delay, partial(self._alarms.move_computer, table))
            return _Clock(table)
        if not table.venue.has_clock:
            self._background.unschedule(name)
            return _Clock(table)
        deadline = now + _allowance(table, self._timing.now())
        clock = _Clock(table, deadline, nudges=_nudges(table), counted_until=now)
        if table.phase is Phase.LOBBY or table.timed:
            self._announce(clock, deadline)
        self._set_alarm(clock)
        return clock

    def _extend(self, clock: _Clock, seconds: float) -> None:
        """Move a deadline later, but never beyond a full allowance from now."""
        if clock.deadline is None:
            return
        now = clock.counted_until = self._timing.monotonic()
        allowance = _allowance(clock.table, self._timing.now())
        clock.deadline = min(clock.deadline + seconds, now + allowance)
        if seconds >= NOTICEABLE_SECONDS:  # enough to find the scorepad again
            clock.deadline = max(clock.deadline, now + min(TIMERS[0], allowance))
        if clock.waiting:  # otherwise its alarm rings early, and is set again then
            self._set_alarm(clock)
        if clock.announced is not None and clock.deadline - clock.announced >= NOTICEABLE_SECONDS:
            self._announce(clock, clock.deadline)
            self._background.spawn("deadline", partial(self._alarms.deadline_moved, clock.table))

    def _announce(self, clock: _Clock, deadline: float) -> None:
        clock.announced, clock.shown = deadline, self._timing.now() + (deadline - self._timing.monotonic())

    def _set_alarm(self, clock: _Clock) -> None:
        clock.waiting, due = False, _next_due(clock)
        self._background.schedule(
            ("clock", clock.table.id), due - self._timing.monotonic(), partial(self._alarm_rang, clock, due)
        )

    async def _alarm_rang(self, clock: _Clock, set_for: float) -> None:
        """Remind the player or time them out, unless an outage or a late timer extends their deadline."""
        table, outages, now = clock.table, self._timing.outages, self._timing.monotonic()
        late = now - max(set_for, clock.counted_until)
        if not clock.nudges and _next_due(clock) <= set_for and outages.since(table) is None:
            await outages.probe(table, now - clock.counted_until)  # silence looks just like a player who is away
        if self._clocks.get(table.id) is not clock:
            return
        if outages.since(table) is not None:
            self._wait(clock)
        elif late > LATE_ALARM:
            clock.waiting = True
            self._extend(clock, max(late, NOTICEABLE_SECONDS))
        elif _next_due(clock) > set_for:
            self._set_alarm(clock)
        elif clock.nudges:
            first, clock.nudges = clock.nudges == _nudges(table), clock.nudges[1:]
            self._set_alarm(clock)
            await (self._alarms.nudge if first else self._alarms.remind)(table)
        else:
            await self._alarms.time_up(table)

    def _wait(self, clock: _Clock) -> None:
        """Pause a clock during an outage, and set the time at which to give the table up."""
        clock.waiting, patience = True, max(LONGEST_OUTAGE, clock.table.options.timer)
        self._background.schedule(("clock", clock.table.id), patience, partial(self._give_up, clock))

    async def _give_up(self, clock: _Clock) -> None:
        outages = self._timing.outages
        if self._clocks.get(clock.table.id) is clock and clock.waiting:
            self._wait(clock)
            # With its own connection down the bot is as good as off, and games outlast that.
            if outages.began(Part.SHARD, outages.shard_of(clock.table)) is None:
                outages.lose_for_good(clock.table.id)


def _computers_turn(table: Table) -> bool:
    return table.phase is Phase.PLAYING and table.in_turn.level is not None


def _next_due(clock: _Clock) -> float:
    return (clock.deadline or 0) - (clock.nudges[0] if clock.nudges else 0)


def _allowance(table: Table, now: float) -> float:
    """Return the seconds that a table waits for its next decision."""
    if table.phase is Phase.LOBBY:
        return table.format.lobby_seconds(table, now)
    return table.options.timer if table.timed else LOBBY_SECONDS


def _nudges(table: Table) -> tuple[float, ...]:
    """Return how many seconds before the deadline each reminder is due."""
    if table.phase is Phase.LOBBY or not (table.format.takes_turns and table.timed):
        return ()
    timer = table.options.timer
    first = timer - min(timer / 3, LONGEST_BEFORE_NUDGE)
    return (first, LAST_REMINDER) if timer >= SLOW_TIMER else (first,)
