"""Runs the whole bot on a stand-in for Discord, with simulated players."""

import asyncio
import gc
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path
from typing import Any

from bot.app import open_bot
from bot.benchmark.scripts import next_request, people, usual_options
from bot.benchmark.stand_in import StandIn
from bot.errors import Fatal
from bot.games.dice import SECRET_BYTES
from bot.games.rules import Rules
from bot.games.versions import for_rules
from bot.runtime.config import Settings
from bot.runtime.tuning import calm_the_collector
from bot.storage.shards import Shards
from bot.strategy.cache import SolutionCache, wait_until_ready
from bot.tables.formats import format_of
from bot.tables.options import Options
from bot.tables.players import Person
from bot.tables.requests import Pick
from bot.tables.seating import Join
from bot.tables.table import Setup, Table
from bot.ui.art import pictures
from bot.ui.connection.clicks import route_click
from bot.ui.connection.client import Client
from bot.ui.kit.ids import Control, custom_id
from bot.ui.kit.reply import Reply

EVERY_SERVER = Shards([0], 1)
POLL_SECONDS = 0.02
REVIEW_PATIENCE = 120  # seconds


class Bench:
    """Sends commands and clicks to the bot. The times that it returns are readings of `time.perf_counter`."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.services = client.services
        self.strategies = {kind: game.strategy for kind, game in client.services.games.items()}
        self.discord = StandIn(client)
        self.services.jobs.serve(0, 1)
        self._secrets = random.Random(0)
        for stem in pictures():
            self.services.gallery.emojis[stem] = f"<:{stem}:{self.discord.new_id()}>"
            self.services.gallery.urls[stem] = f"attachment://{stem}.png"

    def load_solved_tables(self) -> None:
        """Load each game's solution for the default options, so that scorepads show win chances."""
        for game in self.services.games.values():
            options = usual_options(game.rules)
            wait_until_ready(game.strategy, options.target, options.house)

    async def table(self, game_id: int) -> Table:
        return (await self.services.sessions.look(game_id)).table

    async def click(self, setup: Setup, person: Person, control: str, *arguments: object, choice: str = "") -> float:
        """Click a control on a game's scorepad, and return the time of the answer."""
        data = {"custom_id": custom_id(control, setup.id, *arguments), "values": [choice] if choice else []}
        interaction = self.discord.click(setup.guild_id, setup.channel_id, person, data)
        await route_click(self.services, interaction)
        return self.discord.answered_at.pop(interaction.id)

    async def command(
        self, guild_id: int, channel_id: int, person: Person, handler: Callable[[Reply], Awaitable[None]]
    ) -> float:
        """Run a command's handler, and return the time of the answer."""
        interaction = self.discord.command(guild_id, channel_id, person)
        async with Reply(interaction) as reply:
            await handler(reply)
        return self.discord.answered_at.pop(interaction.id)

    async def open_lobby(self, rules: Rules[Any], options: Options, guild_id: int, host: Person) -> Setup:
        """Open a lobby in a new channel."""
        new_id = self.discord.new_id
        setup = Setup(
            new_id(),
            guild_id,
            new_id(),
            rules,
            format_of(rules),
            options,
            self._secrets.randbytes(SECRET_BYTES),
            timer_chosen=True,
        )
        await self.command(guild_id, setup.channel_id, host, partial(self._open_lobby, setup))
        return setup

    async def start_game(self, rules: Rules[Any], options: Options, guild_id: int, *, computer: bool = False) -> Setup:
        """Start a game in a new channel, between two new people or one and a computer."""
        host, guest = people(self.discord.new_id(), self.discord.new_id())
        setup = await self.open_lobby(rules, options, guild_id, host)
        await (self.click(setup, host, Control.ADD, 0) if computer else self.click(setup, guest, Control.JOIN))
        await self.click(setup, host, Control.START)
        return setup

    async def move(self, table: Table) -> float:
        """Make the current player's next click, and return the time of the answer."""
        request = next_request(table, for_rules(self.services.games, table.rules).strategy)
        person = Person(request.user_id, table.in_turn.name)
        if isinstance(request, Pick):
            return await self.click(table.setup, person, Control.KEEP, table.version, choice=request.keep)
        return await self.click(table.setup, person, Control(request.verb), table.version)

    async def live_table(self, game_id: int) -> Table | None:
        """Return the table of a loaded game, or None once it is over. Never load one from the database."""
        table = await self.table(game_id) if game_id in self.services.sessions else None
        return table if table and table.live else None

    async def play_out(self, setup: Setup) -> None:
        """Play a game to its end."""
        while table := await self.live_table(setup.id):
            await (asyncio.sleep(POLL_SECONDS) if table.in_turn.level else self.move(table))
        self.discord.forget(setup.channel_id)

    async def reviews_done(self) -> None:
        """Wait until every finished game has been reviewed."""
        deadline = time.monotonic() + REVIEW_PATIENCE
        while await self.services.store.directory.to_review(EVERY_SERVER):
            if time.monotonic() > deadline:
                raise Fatal("Finished games are not being reviewed. The log above may say why.")
            await asyncio.sleep(POLL_SECONDS)

    def require_no_refusals(self) -> None:
        if refusals := self.discord.refusals:
            raise Fatal(f"The bot refused {refusals:,} requests, which spoils the figures. The log may say why.")

    async def _open_lobby(self, setup: Setup, reply: Reply) -> None:
        """Open a lobby as `start` does, but with a seeded secret."""
        with self.services.publisher.answer_coming(setup.id):
            update = await self.services.sessions.open(setup, Join(reply.person))
            await self.services.publisher.answer_command(update, reply, new=True)


@asynccontextmanager
async def open_bench(database_url: str, cache_folder: Path) -> AsyncIterator[Bench]:
    with closing(SolutionCache(cache_folder)) as cache:
        async with open_bot(
            Settings(database_url=database_url, computer_delay=0), cache, time.time, time.monotonic
        ) as client:
            bench = Bench(client)
            calm_the_collector()
            try:
                yield bench
            finally:
                gc.unfreeze()
