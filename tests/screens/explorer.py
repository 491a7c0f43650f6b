"""Tries whatever the real bot offers: each command of its tree, and each control that comes back."""

import itertools
from functools import partial

import discord
from discord import AppCommandOptionType

from bot.tables.options import DEFAULT_PACE
from bot.tables.players import Person
from bot.tables.preferences import LANGUAGE
from bot.tables.table import DOUBLE_TAP_SECONDS, LOBBY_SECONDS
from bot.ui.handling.services import live_game
from bot.ui.kit.ids import Control
from bot.ui.scorepad.party.parts import PartyControl
from tests.play.test_anywhere import answers_said_to_be_private, in_a_server_without_the_bot
from tests.support import simulator
from tests.support.night import control_of
from tests.support.stored_games import Scribe
from tests.support.variants import short_target

IGNORED_AS_A_SECOND_TAP = {Control.REMATCH, Control.REOPEN, Control.CONFIRM_STOP_THREADS}


class Explorer:
    """A scene is a method that brings a new channel to some stage of the game."""

    def __init__(self, night):
        self._night = night
        self.game = next(iter(night.services.games))  # the key of the one that scenes play
        self._numbers = itertools.count()
        self._scribe = Scribe(night.services.store)
        self._tried = set()
        self.pressed = set()

    async def empty(self):
        if table := await self._table():  # or its host would soon have too many
            await simulator.as_the_bot(self._night.env, self._night.services.sessions.abandon(table.id))
        self._night.channel = self._night.guild.create_text_channel(f"table-{next(self._numbers)}")
        await self._night.env.settle()

    async def lobby(self):
        await self.empty()
        await self._night.command(self._night.ann, f"{self.game} start")
        await self._night.press(self._night.ann, Control.ADD)

    async def challenge(self):
        await self.empty()
        await self._night.command(self._night.ann, f"{self.game} start", opponent=self._night.bob)

    async def running(self, guests=None, **options):
        await self.empty()
        target = short_target(self._night.services.games[self.game].rules)
        await self._night.begin(self.game, guests, target=target, coach=True, **options)

    async def forfeited(self, guests=None):
        night, guests = self._night, guests or [self._night.bob]
        await self.running(guests)
        for guest in guests:
            await night.press(guest, Control.CONFIRM_LEAVE, await night.command(guest, f"{self.game} leave"))

    async def crowded(self):
        await self.forfeited([self._night.member(f"№{next(self._numbers)}") for _ in range(6)])

    async def party(self):
        night = self._night
        await self.empty()
        await night.command(night.ann, "pigs party")
        await night.press(night.bob, Control.JOIN)
        await night.press(night.ann, Control.START)
        night.throws("dot+dot")
        await night.wait(DEFAULT_PACE)
        assert night.scorepad().offers(PartyControl.STAY), night.scorepad().text

    async def play_through(self):
        """A whole game against a computer, in which each control is used as soon as it is offered."""
        night = self._night
        await self.running([], computers=1)
        while (scorepad := night.scorepad()).live:
            fresh = [item for item in _usable(scorepad) if (self.game, control_of(item)) not in self._tried]
            if fresh and self._first((self.game, control_of(fresh[0]))):
                await self._use(night.ann, scorepad, fresh[0])
            else:
                await night.move()
        await self._follow(night.ann, scorepad, self.game)

    async def organise(self):
        """Boards of two pages in two seasons, and someone who is taken off them."""
        night, scribe = self._night, self._scribe
        for first in (1, 7):
            await scribe.finished(*(Person(n, f"№{n}") for n in range(first, first + 6)), guild=night.guild.id)
        for command in ("leaderboard", "odds", "standings new-season", "leaderboard"):
            await self._follow(night.ann, await night.command(night.ann, command), next(self._numbers))
        await night.confirm(night.ann, await night.command(night.ann, "standings remove", player=night.cleo))
        await self._follow(night.ann, await night.command(night.ann, "standings restore"), "restore")

    async def look_around(self):
        """The pages of a long list of tables, and the statistics of someone who plays every game."""
        night, host = self._night, self._night.member("№0")
        for key in night.services.games:
            await self._scribe.finished(Person(host.id, "№0"), Person(1, "№1"), kind=key, guild=night.guild.id)
        for _ in range(6):
            channel = night.guild.create_text_channel(f"table-{next(self._numbers)}")
            await night.env.settle()
            await night.command(host, f"{self.game} start", channel)
        for command in ("games", "stats"):
            await self._follow(host, await night.command(host, command), command)

    async def idle(self):
        """For reminders, timeouts and the closing of idle tables."""
        for scene in (self.lobby, self.challenge, self.party, self.running, partial(self.running, [], computers=1)):
            await scene()
            await self._night.wait(LOBBY_SECONDS + 1)

    async def stop_threads(self):
        """A moderator stops, from their channel, a table that is in a thread."""
        night = self._night
        await self.empty()
        await night.command(night.ann, "settings server", threads=True)
        await night.command(night.bob, f"{self.game} start")
        await self._follow(night.ann, await night.command(night.ann, f"{self.game} stop"), "threads")
        await night.command(night.ann, "settings server", threads=False)

    async def go_elsewhere(self):
        """To a server without the bot, where tables are direct."""
        night = self._night
        with simulator.rewriting_interactions(in_a_server_without_the_bot):
            await self.empty()
            with answers_said_to_be_private():
                offer = await night.command(night.ann, f"{self.game} start")
            await self._use(night.ann, offer, offer.button(Control.COMPUTER_INSTEAD))
            for person in (night.cleo, night.ann):
                await night.command(person, f"{self.game} start")
            while not night.scorepad().offers(Control.CARRY_ON):
                await night.move()
            await self._use(night.ann, night.scorepad(), night.scorepad().button(Control.CARRY_ON))
            await self._follow(night.ann, await night.press(night.ann, Control.GIVE_UP), "elsewhere")
            self.pressed.add(Control.GIVE_UP)
            for command in self._commands(night.ann, ("elsewhere", night.ann.id)):
                await night.command(night.ann, command.qualified_name)

    async def click_through(self, command, clicks=10):
        """The first button again and again, as through a day's puzzles, then each control of where that ends."""
        person = self._night.member(f"№{next(self._numbers)}")
        seen = await self._night.command(person, command)
        for _ in range(clicks):
            seen = await self._use(person, seen, _usable(seen)[0])
        await self._follow(person, seen, command)

    async def explore(self, scene, person, *, commands=True):
        """Each command, and each control of the scorepad. The scene is set afresh whenever one of them changes it."""
        night = self._night
        await scene()
        place = (scene.__name__, person.id)
        controls = range(len(_usable(night.scorepad()))) if night.messages() else ()
        for step in [*controls, *(self._commands(person, place) if commands else ())]:
            before = await self._table()
            if isinstance(step, int):
                answer = await self._use(person, night.scorepad(), _usable(night.scorepad())[step])
            else:
                answer = await night.command(person, step.qualified_name)
            if answer and not answer.live:
                await self._follow(person, answer, place)
            if await self._table() != before:
                await scene()

    async def try_options(self, person):
        for command in self._commands(person, ("options", person.id)):
            any_game = command.qualified_name.replace(self.game, "")
            for option in (option for option in command.parameters if self._first((any_game, option.name))):
                for value in self._samples(option):
                    if await self._table():
                        await self.empty()
                    answer = await self._night.command(person, command.qualified_name, **{option.name: value})
                    if answer:
                        await self._follow(person, answer, "options")

    def _commands(self, person, place):
        """All that the person is offered and has not tried in this place, but those of the other games."""
        offered = person.available_commands(self._night.channel)
        others = self._night.services.games.keys() - {self.game}
        return [
            command
            for command in self._night.env.bot.tree.walk_commands()
            if command.qualified_name in offered
            and not any(option.required for option in command.parameters)  # those have tests of their own
            and others.isdisjoint(command.qualified_name.split())
            and self._first((_occasion(command, place, self.game), command))
        ]

    def _samples(self, option):
        if option.name == LANGUAGE:  # any other would put an end to the pseudo-language
            return [option.choices[0].value]
        if option.choices:
            return [choice.value for choice in option.choices]
        return {
            AppCommandOptionType.boolean: [True, False],
            AppCommandOptionType.integer: [option.min_value or 1],
            AppCommandOptionType.string: ["?"],
            AppCommandOptionType.user: [self._night.bob, self._night.cleo],
            AppCommandOptionType.channel: [self._night.channel],
        }[option.type]

    async def _follow(self, person, seen, place):
        """Each control of an answer, and of the answers to those, once in each place."""
        for item in _usable(seen):
            if self._first((place, control_of(item))):
                answer = await self._use(person, seen, item)
                if answer and not answer.live:
                    await self._follow(person, answer, place)

    async def _table(self):
        """From memory, which is much quicker than replaying the stored game."""
        update = await live_game(self._night.services, self._night.channel.id)
        return update and update.table

    def _first(self, attempt):
        new = attempt not in self._tried
        self._tried.add(attempt)
        return new

    async def _use(self, person, seen, item):
        self.pressed.add(control_of(item))
        if control_of(item) in IGNORED_AS_A_SECOND_TAP:
            await self._night.wait(DOUBLE_TAP_SECONDS)
        values = None if isinstance(item, discord.Button) else [item.options[-1].value]
        return self._night.answer(await simulator.send_click(person, seen.stored, item.custom_id, values))


def _occasion(command, place, game):
    """Most commands answer alike whatever stage the channel's table is at."""
    scene, person = place
    at_the_table = command.qualified_name.split()[0] in (game, "review", "forget-me")
    return (
        "live" if scene in ("challenge", "lobby", "running") and not at_the_table else scene
    ), at_the_table and person


def _usable(seen):
    return [item for item in seen.controls if item.custom_id and not item.disabled]
