"""A game night: the real bot in a simulated server, played through its commands and controls."""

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
from bot.games.rules import Action, Verb
from bot.tables import requests
from bot.ui.kit.ids import Control, split_id
from tests.support import simulator

ENOUGH = {"pigs": 20, "chickens": 350}  # to stay on; in any other game, anything is


@cache
def secret(number):
    """One that lets the first seat begin, whatever the number of seats: 840 is a multiple of 2 to 8."""
    candidates = (hashlib.sha256(f"{number}:{attempt}".encode()).digest() for attempt in itertools.count())
    return next(candidate for candidate in candidates if KeyedDice(candidate, 0).below(840) == 0)


def held(table):
    """What the player in turn would bank by staying."""
    stay, state = Action(Verb.STAY, table.keep), table.current
    if stay not in table.actions:
        return 0
    return table.rules.apply(state, stay, "")[0].scores[state.seat] - state.scores[state.seat]


def control_of(item):
    """None for a link."""
    return item.custom_id and split_id(item.custom_id)[0]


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

    @property
    def offered(self):
        """The controls that can be used."""
        return {control_of(item) for item in self.controls if not item.disabled}

    def offers(self, control):
        return control in self.offered or any(label.startswith(control) for label in self.labels)

    def each(self, control):
        """The buttons or selects of one control, usable or not."""
        return [
            i
            for i in self.controls
            if control_of(i) == control
            or (getattr(i, "label", None) or getattr(i, "placeholder", "")).startswith(control)
        ]

    def button(self, control):
        return next((item for item in self.each(control) if isinstance(item, discord.Button)), None)

    def select(self, control=""):
        return next(item for item in self.each(control) if hasattr(item, "options"))

    @property
    def live(self):
        """Whether this is the scorepad of a lobby or of a running game."""
        return bool(self.each(Control.ROLL) or self.each(Control.JOIN))


class Night:
    """Ann is the server's admin. She opens the tables, and takes the first turn."""

    def __init__(self, settings, tables):
        self._settings, self._tables = settings, tables
        self._process = AsyncExitStack()
        self._throws = deque()
        self._pad_ids = set()  # since a closed lobby has no control to know it by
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
        return [self._see(message) for message in (channel or self.channel).history() if not message.flags.ephemeral]

    def live_pads(self, channel=None):
        return [seen for seen in self.messages(channel) if seen.live]

    def pad(self, channel=None):
        """The channel's one live scorepad, or else its last one."""
        pads = [seen for seen in self.messages(channel) if seen.id in self._pad_ids]
        live = [pad for pad in pads if pad.live]
        assert len(live) <= 1, "two scorepads are live"
        return (live or pads)[-1]

    def in_turn(self, channel=None):
        content = self.pad(channel).content
        return next((person for person in self.people if person.mention in content), None)

    async def table(self, channel=None):
        """The channel's live game, as the database has it."""
        game_id = await self.services.store.directory.live_in_channel((channel or self.channel).id)
        return game_id and (await self.services.store.games.load(game_id)).table

    async def stored(self, game_id):
        """A game's table and log, whether or not it has ended."""
        return await self.services.store.games.load(game_id)

    async def command(self, person, name, channel=None, **options):
        return self.answer(await person.slash(channel or self.channel, name, **options))

    async def click(self, person, control, on=None):
        """The raw result, which fills in as the bot answers. Where a control has several buttons, pass the button."""
        on = on or self.pad()
        button = control if isinstance(control, discord.Button) else on.button(control)
        return await simulator.send_click(person, on.stored, button.custom_id)

    async def press(self, person, control, on=None):
        return self.answer(await self.click(person, control, on))

    async def choose(self, person, control, value, on=None):
        on = on or self.pad()
        return self.answer(await simulator.send_click(person, on.stored, on.select(control).custom_id, [value]))

    async def keep(self, person, dice):
        return await self.choose(person, Control.KEEP, dice)

    def answer(self, result):
        """The last message that an interaction brought or changed."""
        assert result.acknowledged
        last = result.followups[-1] if result.followups else result.response
        return last and self._see(last.message)

    async def begin(self, game="pigs", guests=None, computers=0, channel=None, **options):
        await self.command(self.ann, f"{game} start", channel, **options)
        for guest in [self.bob] if guests is None else guests:
            await self.press(guest, Control.JOIN, self.pad(channel))
        for _ in range(computers):
            await self.press(self.ann, Control.ADD, self.pad(channel))
        await self.press(self.ann, Control.START, self.pad(channel))

    async def move(self, channel=None):
        """Whoever is in turn stays on enough, and otherwise rolls."""
        table = await self.table(channel)
        person = next((person for person in self.people if person.id == table.in_turn.user_id), None)
        if person is None:
            await self.wait(self._settings.computer_delay)
            return
        rolls = Action(Verb.ROLL, table.keep) in table.actions and held(table) < ENOUGH.get(table.rules.key, 1)
        answer = await self.press(person, Control.ROLL if rolls else Control.STAY, self.pad(channel))
        assert not (answer and answer.private), answer.text

    async def finish(self, channel=None):
        while self.live_pads(channel):
            await self.move(channel)
        return self.pad(channel)

    async def quick_win(self, winner, loser, channel=None, **options):
        """A game of Pigs won with the first throw."""
        await self.command(winner, "pigs start", channel, target=50, **options)
        await self.press(loser, Control.JOIN, self.pad(channel))
        await self.press(winner, Control.START, self.pad(channel))
        self.throws("jowler+jowler")
        await self.press(winner, Control.ROLL, self.pad(channel))
        await self.wait(1)  # so that games end in order, and nobody meets the limit on commands
        return self.pad(channel)

    def _see(self, message):
        seen = Seen(self.env, message)
        if seen.live or seen.each(Control.REMATCH):
            self._pad_ids.add(seen.id)
        return seen

    async def _launch(self):
        return await self._process.enter_async_context(open_bot(self._settings, self._tables))

    def _scripted(self, outcome_of):
        return lambda table, action: (
            self._throws.popleft() if action.throws and self._throws else outcome_of(table, action)
        )
