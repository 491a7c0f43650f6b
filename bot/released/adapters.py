"""Released classes whose successors take other arguments."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

import discord

from bot.sessions.outages import Outages, Part
from bot.storage.placements import Placements
from bot.tables.table import Table
from bot.tables.update import Update
from bot.ui.kit.screen import Screen
from bot.ui.publishing import scheduling
from bot.ui.publishing.pacer import Pacer
from bot.ui.publishing.plan import Step
from bot.ui.publishing.writer import Writer, WritingTools

SHORTEST, LONGEST = 2, 3600


class Stall:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._past = 0.0
        self._since: float | None = None

    def begin(self) -> None:
        if self._since is None:
            self._since = self._now()

    def end(self) -> None:
        self._past, self._since = self.seconds, None

    @property
    def seconds(self) -> float:
        current = 0 if self._since is None else self._now() - self._since
        return self._past + (min(current, LONGEST) if current >= SHORTEST else 0)


class ShardOutages(Outages):
    """Lends `Outages` its methods that took a shard."""

    def begin(self, shard: int) -> None:
        self.cut_off(Part.SHARD, shard)

    def end(self, shard: int) -> None:
        vars(self).setdefault("_past", {})[shard] = ShardOutages.seconds(self, shard)
        self.restore(Part.SHARD, shard)

    def seconds(self, shard: int) -> float:
        past: float = vars(self).get("_past", {}).get(shard, 0.0)
        return past + self._now() - self._began.get((Part.SHARD, shard), self._now())


class Timing:
    def __init__(self, now: Callable[[], float], computer_delay: float, downtime: Callable[[Table], float]) -> None:
        self.now, self.computer_delay, self.downtime = now, computer_delay, downtime
        self.outages = Outages(now)
        self.outages.probe = self._give_back_downtime
        self._given_back: dict[int, float] = {}

    async def _give_back_downtime(self, table: Table, seconds: float) -> None:
        earlier, self._given_back[table.id] = self._given_back.get(table.id, 0), self.downtime(table)
        if (lost := self._given_back[table.id] - earlier) > 0:
            self.outages.cut_off(Part.SCOREPAD, table.id, lost)
            self.outages.restore(Part.SCOREPAD, table.id)


class Studio(NamedTuple):
    client: discord.Client
    directory: Placements
    render: Callable[[Update], Screen]
    now: Callable[[], float]


class Pad(Writer):
    def __init__(self, studio: Studio, update: Update) -> None:
        super().__init__(WritingTools(*studio), update)
        self.failures = 0
        self.stall = Stall(studio.now)

    @property
    def litter(self) -> tuple[int, ...]:
        return self._leftovers

    @litter.setter
    def litter(self, message_ids: tuple[int, ...]) -> None:
        self._leftovers = message_ids

    def move_down(self, ping: int | None) -> None:
        self._plan = self._plan._replace(moving=True, pings=(ping,) if ping else ())

    writer = property(lambda self: self.lock)
    update = property(lambda self: self.plan.wanted)
    message_id = property(lambda self: self.plan.message_id)
    behind = property(lambda self: self.plan.behind)
    moving = property(lambda self: self.plan.moving)
    chatter = property(lambda self: self.plan.messages_below)
    playable = property(lambda self: self.plan.playable and self.plan.step is not Step.MOVE_DOWN)
    unsaved = property(lambda self: self._stored not in (None, self._to_store))
    channel = property(lambda self: self.bot_token.channel)


class Publisher(scheduling.Publisher):
    def __init__(self, studio: Studio, pacer: Pacer, abandon: Callable[[int], Awaitable[None]]) -> None:
        super().__init__(WritingTools(*studio), pacer, Outages(studio.now))
        self._abandon = abandon
        self._stalled: dict[int, float] = {}

    def seconds_stalled(self, game_id: int) -> float:
        writer = self._writers.get(game_id)
        since = self._outages.since(writer.table) if writer else None
        return self._stalled.get(game_id, 0) + (0 if since is None else self._stall_since(since))

    def outage_ended(self, part: Part, part_id: int, began: float) -> None:
        if seconds := self._stall_since(began):
            self._stalled[part_id] = self._stalled.get(part_id, 0) + seconds

    def lost_for_good(self, game_id: int) -> None:
        async def abandon() -> None:
            await self._abandon(game_id)

        self._background.spawn("abandon", abandon)

    def _stall_since(self, began: float) -> float:
        seconds = self._tools.now() - began
        return min(seconds, LONGEST) if seconds >= SHORTEST else 0
