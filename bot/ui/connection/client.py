"""The Discord client: its event handlers, and the background work that follows from connecting."""

import asyncio
import logging
from collections.abc import Callable, Collection
from functools import partial

import discord

from bot.runtime.background import Background, Job, retry
from bot.runtime.config import Settings
from bot.sessions.outages import Outages, Part, shard_of
from bot.storage.engines.database import StorageError
from bot.storage.shards import Shards
from bot.tables.table import NO_SERVER
from bot.ui.connection import workarounds
from bot.ui.connection.clicks import route_click
from bot.ui.connection.commands import Tree
from bot.ui.connection.reach import Reach
from bot.ui.connection.sign_ins import wait_for_sign_ins
from bot.ui.handling.services import Services
from bot.ui.kit import discord_errors
from bot.ui.kit.permissions import invite_link

log = logging.getLogger(__name__)

ROUTINE_SECONDS = 6 * 3600
LONGEST_RETRY_SECONDS = 600
_FAILURES = (*discord_errors.FAILURES, StorageError)


class Client(discord.AutoShardedClient):
    def __init__(self, settings: Settings, outages: Outages, wire: Callable[["Client"], Services]) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, guild_messages=True),  # to see a scorepad deleted or buried
            allowed_mentions=discord.AllowedMentions.none(),
            activity=discord.CustomActivity("Feeling lucky? /help"),
            max_messages=None,
            http_trace=workarounds.ask_for_threads_once(),
            shard_count=settings.shard_count,
        )
        self.shard_ids = list(settings.shard_ids) if settings.shard_ids else None
        self._outages = outages
        self._chores = Background()
        self._resumed: set[int] = set()
        self.services = wire(self)
        self.tree = Tree(self, self.services)
        self._reach = Reach(self, outages, self.services.publisher, self.services.monotonic)
        outages.probe = self._reach.probe
        workarounds.notice_lost_servers(self)
        workarounds.survive_unparsable_events(self)

    async def stop_chores(self) -> None:
        await self._chores.close()

    async def wind_down(self) -> None:
        """Stop making moves, then finish showing those that were made."""
        services = self.services
        await asyncio.gather(
            self.stop_chores(), services.names.close(), services.jobs.close(), services.sessions.close()
        )
        await services.publisher.close()

    async def close(self) -> None:
        await self.wind_down()  # discord.py calls this when the gateway closes for good, and it ends all requests
        await super().close()

    async def setup_hook(self) -> None:
        log.info("Signed in as %s. Invite link: %s", self.user, invite_link(self.application_id or 0))
        self._chore("register the commands", self.tree.register)
        self._chore("upload the pictures", partial(self.services.gallery.upload, self), every=ROUTINE_SECONDS)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        if not initial:  # `serving` has asked before the first
            await wait_for_sign_ins(self, 1, ration=False)
        await super().before_identify_hook(shard_id, initial=initial)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await route_click(self.services, interaction)

    async def on_message(self, message: discord.Message) -> None:
        if not message.flags.ephemeral:
            self.services.publisher.saw_message(message.channel.id, message.id)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._saw_deletion(event.channel_id, (event.message_id,))

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self._saw_deletion(event.channel_id, event.message_ids)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self._chore(f"clear channel {channel.id}", partial(self.services.retention.channel_deleted, channel.id))

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._chore(
            f"clear thread {event.thread_id}", partial(self.services.retention.channel_deleted, event.thread_id)
        )

    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        self._reach.thread_changed(event.thread_id, locked=event.data["thread_metadata"].get("locked", False))

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._reach.server_changed(guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._reach.server_changed(guild)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._outages.forget(Part.SERVER, guild.id)
        self._chore(f"update server {guild.id}", partial(self._note_membership, guild.id))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._reach.server_changed(guild)
        self._chore(f"update server {guild.id}", partial(self._note_membership, guild.id))

    async def on_shard_connect(self, shard_id: int) -> None:
        self._reach.session_began(shard_id)
        if shard_id not in self._resumed:
            self._resumed.add(shard_id)
            shards = Shards([shard_id], self.shard_count or 1)
            self._chore(f"resume the games of shard {shard_id}", partial(self._resume, shards))
            self._chore(f"sweep {shards}", partial(self._sweep, shards), every=ROUTINE_SECONDS)
            if shard_id == shard_of(NO_SERVER, shards.total):
                self._chore("sweep the direct games", self._sweep_direct_games, every=ROUTINE_SECONDS)

    async def on_shard_ready(self, shard_id: int) -> None:
        self._reach.servers_arrived(shard_id)
        self.services.jobs.serve(shard_id, self.shard_count or 1)  # only now, since jobs look up servers and channels

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._reach.resumed(shard_id)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._reach.disconnected(shard_id)

    def _saw_deletion(self, channel_id: int, message_ids: Collection[int]) -> None:
        """Bring back any scorepad or post that is among these deleted messages."""
        self.services.publisher.saw_deletion(channel_id, message_ids)
        for post in self.services.poster.among(message_ids):
            redraw = partial(self.services.store.posts.refresh, post.kind, post.subject)
            self._chore(f"bring back message {post.message_id}", redraw)

    async def _resume(self, shards: Shards) -> None:
        """Load and redraw a shard's games after a start, using only spare requests.

        A click loads its own game at once.
        """
        services = self.services
        await services.poster.watch(shards)
        await services.store.games.restore_set_aside(shards)
        game_ids = await services.store.directory.to_resume(shards)
        log.info("Resuming %d games", len(game_ids))
        for game_id in game_ids:
            await services.publisher.wait_for_backlog()
            if update := await services.sessions.wake(game_id):
                self._reach.look_at(update.table)

    async def _note_membership(self, guild_id: int) -> None:
        """Store whether the bot is in a server. It looks afresh each time, since a retry may come after a change."""
        if self.get_guild(guild_id):
            await self.services.store.servers.set_removed([guild_id], None)
        else:
            await self.services.retention.removed(guild_id, self.services.now())

    async def _sweep(self, shards: Shards) -> None:
        await self.services.retention.sweep(shards, {guild.id for guild in self.guilds}, self.services.now())

    async def _sweep_direct_games(self) -> None:
        await self.services.retention.sweep_direct_games(self.services.now())

    def _chore(self, name: str, job: Job, *, every: float = 0, wait: float = 0) -> None:
        """Run a job in the background, retry it after a failure that may pass, and repeat it `every` so often."""

        def log_failure(error: Exception, _wait: float = 0) -> None:
            log.warning("Could not %s: %s", name, discord_errors.describe(error))

        async def run() -> None:
            try:
                await retry(job, should_retry=_may_pass, longest_wait=LONGEST_RETRY_SECONDS, on_failure=log_failure)
            except _FAILURES as error:
                log_failure(error)
            if every:
                self._chore(name, job, every=every, wait=every)

        self._chores.schedule(name, wait, run)


def _may_pass(error: Exception) -> bool:
    return isinstance(error, _FAILURES) and discord_errors.will_pass(error)
