"""A seeded state machine: joins, leaves, clicks, stale clicks, timeouts, computers, restarts, errors and outages."""

import random
from collections import Counter

import pytest
import sqlalchemy as sa

from bot.sessions.clocks import LONGEST_OUTAGE
from bot.storage.schema import games, moves, results, tallies
from bot.tables.entries import Cause
from bot.tables.table import Phase
from bot.ui.kit.ids import Control
from tests.support.simulator import at_once, gateway_event, new_thread, send_click, set_available, set_locked

STEPS = 200
FAULTS = [(429, 0), (500, 0), (503, 0), (403, 50013)]


class Chaos:
    def __init__(self, night, seed, thread):
        self.night, self.random = night, random.Random(seed)
        self.channels = [night.channel, thread]
        self.seen = {channel.id: [] for channel in self.channels}  # every scorepad that was ever on a screen
        self.logs = {}

    async def step(self):
        rules = {
            self.fitting_click: 50, self.any_click: 14, self.race: 5, self.start: 4, self.confirmed_command: 2,
            self.status: 2, self.wait: 10, self.chat: 3, self.delete: 2, self.fault: 5, self.restart: 3,
            self.go_out_of_reach: 3,
        }  # fmt: skip
        [rule] = self.random.choices(list(rules), list(rules.values()))
        channel, self.was_failing = self.random.choice(self.channels), bool(self.night.env.backend.faults)
        await rule(channel, self.random.choice(self.night.people))
        self.seen[channel.id] += self.night.live_scorepads(channel)

    async def start(self, channel, person):
        game, target = self.random.choice([("pigs", 50), ("chickens", 1500)])
        against = self.random.choice(
            [{}, {}, {"computer": "steady"}, {"opponent": self.random.choice(self.night.people)}]
        )
        await self.answered(person.slash(channel, f"{game} start", target=target, timer=30, **against))

    async def fitting_click(self, channel, person):
        scorepads = self.night.live_scorepads(channel)
        if not scorepads:
            await self.start(channel, person)
        elif usable := [button for button in scorepads[-1].buttons if not button.disabled]:
            person = next((p for p in self.night.people if p.mention in scorepads[-1].content), person)
            await self.answered(self.night.click(person, self.random.choice(usable), scorepads[-1]))
        else:
            await self.night.wait(3)

    async def any_click(self, channel, person):
        if scorepads := self.seen[channel.id][-8:]:
            await self.answered(self.click_on(self.random.choice(scorepads), person))

    async def race(self, channel, _person):
        if scorepads := self.night.live_scorepads(channel):
            async with at_once(self.night.env):
                for person in self.night.people * 2:
                    await self.click_on(scorepads[-1], person)

    async def click_on(self, scorepad, person):
        control = self.random.choice(scorepad.controls)
        values = [self.random.choice(control.options).value] if hasattr(control, "options") else None
        return await send_click(person, scorepad.stored, control.custom_id, values)

    async def confirmed_command(self, channel, person):
        result = await self.answered(person.slash(channel, self.random.choice(["pigs leave", "pigs stop"])))
        if result.acknowledged and (question := self.night.answer(result)) and question.offers(Control.CANCEL):
            [yes] = question.offered - {Control.CANCEL}
            await self.answered(self.night.click(person, yes, question))

    async def status(self, channel, person):
        await self.answered(person.slash(channel, "pigs status"))

    async def wait(self, _channel, _person):
        await self.night.wait(self.random.choice([1, 2, 11, 31]))

    async def chat(self, channel, person):
        for _ in range(5):
            await person.send(channel, "oink")

    async def delete(self, channel, _person):
        for scorepad in self.night.live_scorepads(channel):
            self.night.env.backend.delete_message(channel.id, scorepad.id)
        await self.night.env.settle()

    async def fault(self, _channel, _person):
        status, code = self.random.choice(FAULTS)
        path = "/channels/*" if status == 403 else self.random.choice(["*", "/channels/*", "/webhooks/*"])
        self.night.env.inject_error("*", path, status=status, code=code, times=self.random.randint(1, 3))

    async def go_out_of_reach(self, channel, _person):
        """However long it lasts, it times nobody out."""
        night, env = self.night, self.night.env
        switch = self.random.choice([
            lambda on: gateway_event(env, "shard_resumed" if on else "shard_disconnect", 0),
            lambda on: set_available(env, night.guild, on),
            lambda on: set_locked(env, self.channels[1], not on),
        ])  # fmt: skip
        before = await self.timeouts_in(self.channels[1])
        await switch(False)
        await night.wait(self.random.choice([5, 100, 100, 2 * LONGEST_OUTAGE]))
        await switch(True)
        assert await self.timeouts_in(self.channels[1]) == before

    async def timeouts_in(self, channel):
        query = sa.select(sa.func.count()).select_from(moves.join(games)).where(games.c.channel_id == channel.id)
        async with self.night.services.store.database.read() as connection:
            return await connection.scalar(query.where(moves.c.cause == Cause.TIMEOUT))

    async def restart(self, _channel, _person):
        faults, self.night.env.backend.faults = self.night.env.backend.faults, []  # or it could not sign in
        await self.night.restart(down_for=self.random.choice([0, 1000]))
        self.night.env.backend.faults = faults

    async def answered(self, interaction):
        discord_is_well = not self.night.env.backend.faults
        result = await interaction
        assert result.acknowledged or not discord_is_well
        return result

    def scorepads_of(self, game_id, channel):
        return sum(str(game_id) in scorepad.buttons[0].custom_id for scorepad in self.night.live_scorepads(channel))

    async def check(self):
        """A game has one scorepad, its log replays and only ever grows, and memory agrees with the database."""
        services = self.night.services
        for channel in self.channels:
            if game_id := await services.store.directory.live_in_channel(channel.id):
                self.logs.setdefault(game_id, [])
                if self.was_failing and self.scorepads_of(game_id, channel) > 1:
                    await self.night.wait(60)  # a command is answered even if the old one cannot be taken down yet
                assert self.scorepads_of(game_id, channel) <= 1
        for game_id, earlier in self.logs.items():
            stored = await services.store.games.load(game_id)
            assert stored.entries[: len(earlier)] == earlier
            self.logs[game_id] = stored.entries
            if stored.table.live and game_id in services.sessions:
                assert (await services.sessions.look(game_id)).table == stored.table
        self.logs = {game_id: log for game_id, log in self.logs.items() if game_id in services.sessions}


@pytest.mark.parametrize("seed", range(3))
async def test_everything_at_once(night, seed):
    chaos = Chaos(night, seed, await new_thread(night.env, night.channel, night.ann))
    for _ in range(STEPS):
        await chaos.step()
        await chaos.check()

    night.env.backend.faults.clear()
    await night.wait(2 * LONGEST_OUTAGE)  # every table runs out
    assert (len(night.services.sessions), len(night.services.publisher)) == (0, 0)
    async with night.services.store.database.read() as connection:
        endings = Counter(await connection.scalars(sa.select(games.c.ending)))
        winners = await connection.scalar(sa.select(sa.func.count()).where(results.c.place == 1))
        seats = await connection.scalar(sa.select(sa.func.count(results.c.user_id)).where(results.c.counted))
        tallied = await connection.scalar(sa.select(sa.func.sum(tallies.c.games)).where(tallies.c.span == "all"))
    assert set(endings) <= {Phase.FINISHED, Phase.STOPPED, Phase.CLOSED}
    assert winners == endings[Phase.FINISHED] > 0
    assert tallied == seats
    for channel in chaos.channels:
        assert (await night.command(night.ann, "pigs start", channel)).offers(Control.JOIN)
