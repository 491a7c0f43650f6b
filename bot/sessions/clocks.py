"""When a computer moves, a slow player is nudged, and time runs out. Each live table has one alarm."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

from bot.sessions.background import Background
from bot.tables.requests import moment_of
from bot.tables.table import LOBBY_SECONDS, TIMERS, Phase, Table

LONGEST_BEFORE_NUDGE = 60
LATE_ALARM = 1  # seconds; any later, and the process itself was held up


class Timing(NamedTuple):
    now: Callable[[], float]
    computer_delay: float
    downtime: Callable[[Table], float]  # all the seconds for which the bot and a table have been out of touch


class Alarms(Protocol):
    async def move_computer(self, table: Table) -> None: ...

    async def nudge(self, table: Table) -> None: ...

    async def time_up(self, table: Table) -> None: ...

    async def deadline_moved(self, table: Table) -> None: ...


@dataclass(slots=True)
class _Clock:
    moment: int
    deadline: float | None
    downtime: float  # when the deadline was set


class Clocks:
    def __init__(self, alarms: Alarms, background: Background, timing: Timing) -> None:
        self._alarms = alarms
        self._background = background
        self._timing = timing
        self._clocks: dict[int, _Clock] = {}

    def deadline(self, table: Table) -> float | None:
        """Starts the clock if this is a new decision, and stops it if the game is over."""
        if not table.live:
            self.stop(table.id)
            return None
        clock = self._clocks.get(table.id)
        if clock is None or clock.moment != moment_of(table):
            clock = self._clocks[table.id] = _Clock(moment_of(table), None, 0)
            self._start(table, clock)
        return clock.deadline

    def stop(self, game_id: int) -> None:
        self._clocks.pop(game_id, None)
        self._background.unschedule(("clock", game_id))

    def _start(self, table: Table, clock: _Clock) -> None:
        name = ("clock", table.id)
        if table.phase is Phase.PLAYING and table.in_turn.level:
            self._background.schedule(name, self._timing.computer_delay, partial(self._alarms.move_computer, table))
            return
        self._set_deadline(table, clock, _allowance(table))
        if table.phase is Phase.PLAYING:
            wait = min(table.options.timer / 3, LONGEST_BEFORE_NUDGE)
            self._background.schedule(name, wait, partial(self._nudge, table, clock))
        else:
            self._await_deadline(table, clock)

    def _set_deadline(self, table: Table, clock: _Clock, seconds: float) -> None:
        clock.deadline = self._timing.now() + seconds
        clock.downtime = self._timing.downtime(table)

    def _await_deadline(self, table: Table, clock: _Clock) -> None:
        wait = (clock.deadline or 0) - self._timing.now()
        self._background.schedule(("clock", table.id), wait, partial(self._expire, table, clock))

    async def _nudge(self, table: Table, clock: _Clock) -> None:
        if self._clocks.get(table.id) is clock:
            self._await_deadline(table, clock)
            await self._alarms.nudge(table)

    async def _expire(self, table: Table, clock: _Clock) -> None:
        if self._clocks.get(table.id) is not clock:
            return
        late = self._timing.now() - (clock.deadline or 0)
        lost = self._timing.downtime(table) - clock.downtime + (late if late > LATE_ALARM else 0)
        if lost <= 0:
            await self._alarms.time_up(table)
            return
        self._set_deadline(table, clock, min(max(lost, TIMERS[0]), _allowance(table)))
        self._await_deadline(table, clock)
        await self._alarms.deadline_moved(table)


def _allowance(table: Table) -> int:
    return LOBBY_SECONDS if table.phase is Phase.LOBBY else table.options.timer
