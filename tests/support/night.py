"""A game night: the real bot in a simulated server, played through its commands and labels."""

import hashlib
import itertools
from collections import deque
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import discord

from bot.app import open_bot
from bot.games.dice import KeyedDice
from bot.tables import requests
from tests.support import simulator


@cache
def secret(number):
    """One that lets the first seat begin, whatever the number of seats: 840 is a multiple of 2 to 8."""
    candidates = (hashlib.sha256(f"{number}:{attempt}".encode()).digest() for attempt in itertools.count())
    return next(candidate for candidate in candidates if KeyedDice(candidate, 0).below(840) == 0)


class Seen:
    """A message as it looked at one moment."""

    def __init__(self, env, message):
        self.id, self.content, self.embeds = message.id, message.content, message.embeds
        self.attachments, self.private = message.attachments, message.flags.ephemeral
        self.controls = [control for row in message.components for control in row.children]
        self.stored = simulator.snapshot(env, message)

    @property
    def text(self):
        parts = [self.content]
        for embed in self.embeds:
            parts += [
                embed.title,
                embed.description,
                *(f"{f.name}\n{f.value}" for f in embed.fields),
                embed.footer.text,
            ]
        return "\n".join(filter(None, parts)).replace("\u00a0", " ")

    @property
    def buttons(self):
        return [control for control in self.controls if isinstance(control, discord.Button)]

    @property
    def labels(self):
        """Of the buttons that can be pressed."""
        return [button.label for button in self.buttons if not button.disabled]

    def button(self, label):
        return next((button for button in self.buttons if button.label.startswith(label)), None)

    def offers(self, label):
        return any(offered.startswith(label) for offered in self.labels)

    def select(self, placeholder=""):
        return next(c for c in self.controls if hasattr(c, "options") and c.placeholder.startswith(placeholder))


class Night:
    """Ann is the server's admin. She opens the tables, and takes the first turn."""

    def __init__(self, settings, tables):
        self._settings, self._tables = settings, tables
        self._process = AsyncExitStack()
        self._throws = deque()
        self.people = []

    @asynccontextmanager
    async def running(self):
        secrets = map(secret, itertools.count())
        with (
            patch("bot.ui.features.play.starting.new_secret", secrets.__next__),
            patch.object(requests, "outcome_of", self._scripted(requests.outcome_of)),
        ):
            try:
                async with simulator.simulate(await self._launch()) as self.env:
                    self.guild = self.env.create_guild()
                    self.channel = self.guild.create_text_channel("games")
                    self.ann = self.member("Ann", administrator=True)
                    self.bob, self.cleo = self.member("Bob"), self.member("Cleo")
                    await self.env.settle()
                    yield self
            finally:
                await self._process.aclose()

    @property
    def services(self):
        return self.env.bot.services

    def member(self, name, guild=None, **permissions):
        guild = guild or self.guild
        roles = [guild.create_role(name, permissions=discord.Permissions(**permissions))] if permissions else []
        self.people.append(guild.add_member(self.env.create_user(f"user{len(self.people)}"), roles=roles, nick=name))
        return self.people[-1]

    def throws(self, *outcomes):
        """What the next throws will be. After them, the game's own dice take over."""
        self._throws.extend(outcomes)

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def restart(self, *, down_for=0, **settings):
        """The old bot is cut off without warning, as by a crash."""
        self._settings = replace(self._settings, **settings)
        old, self._process = self._process, AsyncExitStack()
        await simulator.replace_bot(self.env, await self._launch(), down_for)
        await old.aclose()

    def messages(self, channel=None):
        return [
            Seen(self.env, message) for message in (channel or self.channel).history() if not message.flags.ephemeral
        ]

    def live_pads(self, channel=None):
        return [seen for seen in self.messages(channel) if seen.button("Roll") or seen.button("Join")]

    def pad(self, channel=None):
        """The channel's one live scorepad, or else its last one."""
        live = self.live_pads(channel)
        assert len(live) <= 1, "two scorepads are live"
        return (live or [s for s in self.messages(channel) if s.embeds and " to " in s.embeds[0].title])[-1]

    def in_turn(self, channel=None):
        content = self.pad(channel).content
        return next((person for person in self.people if person.mention in content), None)

    async def table(self, channel=None):
        """The channel's live game, as the database has it."""
        game_id = await self.services.store.directory.live_in_channel((channel or self.channel).id)
        return game_id and (await self.services.store.games.load(game_id)).table

    async def command(self, person, name, channel=None, **options):
        return self.answer(await person.slash(channel or self.channel, name, **options))

    async def click(self, person, label, on=None):
        """The raw result, which fills in as the bot answers."""
        on = on or self.pad()
        return await simulator.send_click(person, on.stored, on.button(label).custom_id)

    async def press(self, person, label, on=None):
        return self.answer(await self.click(person, label, on))

    async def choose(self, person, placeholder, value, on=None):
        on = on or self.pad()
        return self.answer(await simulator.send_click(person, on.stored, on.select(placeholder).custom_id, [value]))

    async def keep(self, person, dice):
        return await self.choose(person, "", dice)

    def answer(self, result):
        """The last message that an interaction brought or changed."""
        assert result.acknowledged
        last = result.followups[-1] if result.followups else result.response
        return last and Seen(self.env, last.message)

    async def begin(self, game="pigs", guests=None, computers=0, channel=None, **options):
        await self.command(self.ann, f"{game} start", channel, **options)
        for guest in [self.bob] if guests is None else guests:
            await self.press(guest, "Join", self.pad(channel))
        for _ in range(computers):
            await self.press(self.ann, "Add computer", self.pad(channel))
        await self.press(self.ann, "Start", self.pad(channel))

    async def move(self, channel=None):
        """Whoever is in turn stays on a fifth of the usual target, and otherwise rolls."""
        pad, person = self.pad(channel), self.in_turn(channel)
        if person is None:
            await self.wait(self._settings.computer_delay)
            return
        enough = 20 if "Pass the Pigs" in pad.text else 350
        held = int(pad.button("Stay").label.partition("+")[2].replace(",", "")) if pad.offers("Stay") else 0
        answer = await self.press(person, "Roll" if held < enough and pad.offers("Roll") else "Stay", pad)
        assert not (answer and answer.private), answer.text

    async def finish(self, channel=None):
        while self.live_pads(channel):
            await self.move(channel)
        return self.pad(channel)

    async def quick_win(self, winner, loser, channel=None, **options):
        """A game of Pigs won with the first throw."""
        await self.command(winner, "pigs start", channel, target=50, **options)
        await self.press(loser, "Join", self.pad(channel))
        await self.press(winner, "Start", self.pad(channel))
        self.throws("jowler+jowler")
        await self.press(winner, "Roll", self.pad(channel))
        await self.wait(1)  # so that games end in order, and nobody meets the limit on commands
        return self.pad(channel)

    async def _launch(self):
        return await self._process.enter_async_context(open_bot(self._settings, self._tables))

    def _scripted(self, outcome_of):
        return lambda table, action: (
            self._throws.popleft() if action.throws and self._throws else outcome_of(table, action)
        )
