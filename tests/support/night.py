"""A game night: the real bot in a simulated server, played through its commands and controls."""

import hashlib
import itertools
from collections import deque
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import discord
import pytest
import sqlalchemy as sa

from bot.app import open_bot
from bot.games.dice import KeyedDice
from bot.games.rules import Action, Verb
from bot.storage.schema import games
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.tables import chance, requests
from bot.tables.refusals import Refusal
from bot.ui.art import pictures
from bot.ui.kit.emojis import emoji_name
from bot.ui.kit.ids import Control
from bot.ui.scorepad.drawing import draw_scorepad
from tests.support import simulator
from tests.support.seen import Seen, Text, control_of
from tests.support.statements import share_compiled_statements

ENOUGH = {"pigs": 20, "chickens": 350}  # to stay on; in any other game, anything is
UPLOADED = [emoji_name(stem) for stem in pictures()]  # as after any start but the bot's first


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


def refusal_of(table, request):
    """The words in which a table refuses a request. tests/tables checks that they fit the cause."""
    with pytest.raises(Refusal) as refused:
        requests.carry_out(table, 0, request)
    return str(refused.value)


class Night:
    """Ann is the server's admin. She opens the tables, and takes the first turn."""

    def __init__(self, settings, tables):
        self._settings, self._tables = settings, tables
        self._process = AsyncExitStack()
        self._throws = deque()
        self._scorepad_ids = set()  # since a closed lobby has no control to know it by
        self._last_seen = {}  # by message, since reading one afresh is slow
        self.people, self.names = [], []

    @asynccontextmanager
    async def running(self):
        secrets = map(secret, itertools.count())
        with (
            patch("bot.ui.handling.opening.new_secret", secrets.__next__),
            patch.object(chance, "outcome_of", self._scripted(chance.outcome_of)),
        ):
            try:
                async with simulator.simulate(await self._launch(), UPLOADED) as self.env:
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
        self.names.append(name)
        return self.people[-1]

    def throws(self, *outcomes):
        """What the next throws will be. After them, the game's own dice take over."""
        self._throws.extend(outcomes)

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def skip(self, seconds):
        """Like `wait`, but each timer that falls due fires once at the end, rather than every routine of every day."""
        self.env.backend.advance_clock(seconds)
        await self.wait(0)

    async def restart(self, *, down_for=0, **settings):
        """The old bot is cut off without warning, as by a crash."""
        self._settings = replace(self._settings, **settings)
        old, self._process = self._process, AsyncExitStack()
        await simulator.replace_bot(self.env, await self._launch(), down_for)
        await old.aclose()

    def messages(self, channel=None):
        messages = simulator.public_messages(self.env, channel or self.channel)
        for message in messages:
            if message.id not in self._last_seen or self._last_seen[message.id].stored != message:
                self._last_seen[message.id] = self._see(simulator.as_received(self.env, message))
        return [self._last_seen[message.id] for message in messages]

    def live_scorepads(self, channel=None):
        return [seen for seen in self.messages(channel) if seen.live]

    def scorepad(self, channel=None):
        """The channel's one live scorepad, or else its last one."""
        scorepads = [seen for seen in self.messages(channel) if seen.id in self._scorepad_ids]
        live = [scorepad for scorepad in scorepads if scorepad.live]
        assert len(live) <= 1, "two scorepads are live"
        return (live or scorepads)[-1]

    def in_turn(self, channel=None):
        content = self.scorepad(channel).content
        return next((person for person in self.people if person.mention in content), None)

    async def table(self, channel=None):
        """The channel's live game, as the database has it."""
        game_id = await self.services.store.directory.live_in_channel((channel or self.channel).id)
        return game_id and (await self.services.store.games.load(game_id)).table

    async def stored(self, game_id):
        """A game's table and log, whether or not it has ended."""
        return await self.services.store.games.load(game_id)

    async def last_table(self, channel=None):
        """The channel's latest game, whether or not it has ended."""
        latest = sa.select(sa.func.max(games.c.id)).where(games.c.channel_id == (channel or self.channel).id)
        async with self.services.store.database.read() as connection:
            game_id = await connection.scalar(latest)
        return (await self.stored(game_id)).table

    async def seated(self, channel=None):
        return [player.name for player in (await self.last_table(channel)).seated]

    async def winner(self, channel=None):
        """The name of whoever won the channel's latest game, which its scorepad must have too."""
        table, scorepad = await self.last_table(channel), self.scorepad(channel)
        winner = table.player_at(table.current.winner)
        assert scorepad.offers(Control.REVIEW)
        assert (f"<@{winner.user_id}>" if winner.user_id else winner.name) in scorepad.content
        return winner.name

    async def standing(self, person, game="pigs", period=Period.ALL):
        """Their place on the leaderboard, as the database has it."""
        standings, now = self.services.store.standings, self.env.now().timestamp()
        return (await standings.board(self.guild.id, game, period, Sort.RATING, 0, person.id, now)).own

    async def update(self):
        """What the scorepad is drawn from."""
        return await self.services.sessions.look((await self.last_table()).id)

    async def scorepad_tells_it_from(self, **otherwise):
        """Whether the scorepad would read differently with these fields of its update, or of its table."""
        update = await self.update()
        assert self.scorepad().text == self._drawn(update), "the scorepad is behind"
        if otherwise.keys() <= set(update.table._fields):
            otherwise = {"table": update.table._replace(**otherwise)}
        return self._drawn(update._replace(**otherwise)) != self.scorepad().text

    async def command(self, person, name, channel=None, **options):
        return self.answer(await person.slash(channel or self.channel, name, **options))

    async def click(self, person, control, on=None):
        """The raw result, which fills in as the bot answers. Where a control has several buttons, pass the button."""
        on = on or self.scorepad()
        button = control if isinstance(control, discord.Button) else on.button(control)
        return await simulator.send_click(person, on.stored, button.custom_id)

    async def press(self, person, control, on=None):
        return self.answer(await self.click(person, control, on))

    async def choose(self, person, control, value, on=None):
        on = on or self.scorepad()
        return self.answer(await simulator.send_click(person, on.stored, on.select(control).custom_id, [value]))

    async def keep(self, person, dice):
        return await self.choose(person, Control.KEEP, dice)

    async def confirm(self, person, question):
        [yes] = (button for button in question.buttons if control_of(button) != Control.CANCEL)
        return await self.press(person, yes, question)

    async def add_computer(self, person, level):
        return await self.choose(person, Control.CHANGE, f"add:{level}")

    def answer(self, result):
        """The last message that an interaction brought or changed."""
        assert result.acknowledged
        last = result.followups[-1] if result.followups else result.response
        return last and self._see(last.message)

    async def begin(self, game="pigs", guests=None, computers=0, channel=None, **options):
        await self.command(self.ann, f"{game} start", channel, **options)
        for guest in [self.bob] if guests is None else guests:
            await self.press(guest, Control.JOIN, self.scorepad(channel))
        for _ in range(computers):
            await self.press(self.ann, Control.ADD, self.scorepad(channel))
        await self.press(self.ann, Control.START, self.scorepad(channel))

    async def move(self, channel=None):
        """Whoever is in turn stays on enough, and otherwise rolls."""
        table = await self.table(channel)
        person = next((person for person in self.people if person.id == table.in_turn.user_id), None)
        if person is None:
            await self.wait(self._settings.computer_delay)
            return
        rolls = Action(Verb.ROLL, table.keep) in table.actions and held(table) < ENOUGH.get(table.rules.key, 1)
        answer = await self.press(person, Control.ROLL if rolls else Control.STAY, self.scorepad(channel))
        assert not (answer and answer.private), answer.text

    async def everyone_throws(self, channel=None):
        """A round of Pigs in which nobody scores, so that each counts in the result."""
        for _ in (await self.table(channel)).seats:
            self.throws("dot+plain")
            await self.move(channel)

    async def finish(self, channel=None):
        while self.live_scorepads(channel):
            await self.move(channel)
        return self.scorepad(channel)

    async def quick_win(self, winner, loser, channel=None, **options):
        """A game of Pigs won with the first throw."""
        await self.command(winner, "pigs start", channel, target=50, **options)
        await self.press(loser, Control.JOIN, self.scorepad(channel))
        await self.press(winner, Control.START, self.scorepad(channel))
        self.throws("jowler+jowler")
        await self.press(winner, Control.ROLL, self.scorepad(channel))
        await self.wait(1)  # so that games end in order, and nobody meets the limit on commands
        return self.scorepad(channel)

    def _drawn(self, update):
        screen = draw_scorepad(self.services.games, self.services.gallery, update)
        return Text.of(screen.content, screen.embeds)

    def _see(self, message):
        seen = Seen(self.env, message)
        if seen.live or seen.each(Control.REMATCH):
            self._scorepad_ids.add(seen.id)
        return seen

    async def _launch(self):
        client = await self._process.enter_async_context(open_bot(self._settings, self._tables))
        share_compiled_statements(client.services.store.database)
        return client

    def _scripted(self, outcome_of):
        return lambda table, action: (
            self._throws.popleft() if action.throws and self._throws else outcome_of(table, action)
        )
