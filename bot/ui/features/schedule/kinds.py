"""The kinds of event, a party and a tournament: how each is named, opened and followed."""

from abc import ABC, abstractmethod
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import discord

from bot.games.dice import new_secret
from bot.games.party import MAX_GUESTS, PARTY, Party
from bot.sessions.manager import Gone
from bot.tables import tournament
from bot.tables.formats.scheduled_party import OpenEmpty, ScheduledParty
from bot.tables.options import DEFAULT_PACE, Options
from bot.tables.preferences import Preferences
from bot.tables.refusals import Refusal
from bot.tables.schedule import Home, Occurrence, Stage
from bot.tables.table import Phase, Setup, StopReason
from bot.ui.handling.game_options import checked_options
from bot.ui.handling.home import home_channel, obstacle
from bot.ui.handling.opening import open_by_itself
from bot.ui.handling.services import Services
from bot.ui.handling.tournament_terms import tournament_games, tournament_options
from bot.ui.presenters.game_kind import GameKind, GameKinds
from bot.words import Message, _, current_language, listed, number


class Lobby(NamedTuple):
    """What has become of an occurrence that was opened."""

    stage: Stage  # OPEN until it starts or closes
    channel_id: int
    starts_at: float


class EventKind(ABC):
    """What the schedule asks of a kind of event."""

    name: str
    most_people: int
    needs_threads: bool

    def __init__(self, game: GameKind) -> None:
        self.game = game

    @property
    def heading(self) -> str:
        return f"{self.game.presenter.icon} {self.name}"

    @abstractmethod
    def options(self, preferences: Preferences, target: int | None) -> Options:
        """Return the options that it is played with. Raises Refusal for a target that is not on offer."""

    @abstractmethod
    async def open(self, services: Services, home: Home, occurrence: Occurrence, preferences: Preferences) -> None:
        """Open its lobby under the occurrence's id and in the current language, if there is room for it."""

    @abstractmethod
    async def lobby(self, services: Services, occurrence: Occurrence) -> Lobby | None:
        """Look up its lobby, or return None if none was opened."""

    @abstractmethod
    async def close(self, services: Services, occurrence: Occurrence) -> None:
        """Close a lobby whose start was missed."""


class PartyEvent(EventKind):
    most_people = MAX_GUESTS
    needs_threads = False

    def __init__(self, game: GameKind, pigs: GameKind) -> None:
        super().__init__(game)
        self.name = game.presenter.title
        self._pigs = pigs

    def options(self, preferences: Preferences, target: int | None) -> Options:
        target = preferences.options(self._pigs.rules).target if target is None else target
        if target not in (targets := self.game.rules.targets):
            offered = listed(map(number, targets))
            raise Refusal(_("{game} can be played to: {targets}.", game=self.name, targets=offered))
        return checked_options(preferences, self.game, {"target": target, "timer": DEFAULT_PACE})

    async def open(self, services: Services, home: Home, occurrence: Occurrence, preferences: Preferences) -> None:
        taken = await services.store.directory.live_in_channel(home.channel_id)
        in_thread = (taken or preferences.threads) and not obstacle(services.client, home, threads=True)
        setup = Setup(
            id=occurrence.id,
            guild_id=home.guild_id,
            channel_id=await self._thread(services, home, occurrence) if in_thread else home.channel_id,
            rules=self.game.rules,
            format=ScheduledParty(occurrence.start_if_opened(services.now())),
            options=self.options(preferences, occurrence.target),
            secret=new_secret(),
            timer_chosen=True,
            parent_id=home.channel_id if in_thread else None,
            language=current_language(),
        )
        await open_by_itself(services, setup, OpenEmpty(), pings=False)

    async def lobby(self, services: Services, occurrence: Occurrence) -> Lobby | None:
        try:
            table = (await services.sessions.look(occurrence.id)).table
        except Gone:
            return None
        assert isinstance(table.format, ScheduledParty)
        if table.phase is not Phase.CLOSED:
            stage = Stage.OPEN if table.phase is Phase.LOBBY else Stage.HELD
        elif table.stop and table.stop.reason is StopReason.IDLE:
            stage = Stage.TOO_FEW if table.seats else Stage.NOBODY
        else:
            stage = Stage.CANCELLED
        return Lobby(stage, table.setup.channel_id, table.format.starts_at)

    async def close(self, services: Services, occurrence: Occurrence) -> None:
        await services.sessions.abandon(occurrence.id)

    async def _thread(self, services: Services, home: Home, occurrence: Occurrence) -> int:
        """Return the id of a thread for the party: a new one, unless a run that was cut short left one."""
        channel = home_channel(services.client, home)
        assert channel
        name = f"{self.heading} · {datetime.fromtimestamp(occurrence.starts_at, home.zone):%Y-%m-%d %H:%M}"
        for thread in channel.threads:
            ours = (thread.name, thread.owner_id) == (name, channel.guild.me.id)
            if ours and not await services.store.directory.live_in_channel(thread.id):
                return thread.id
        return (await channel.create_thread(name=name, type=discord.ChannelType.public_thread)).id


class TournamentEvent(EventKind):
    most_people = tournament.MOST_ENTRANTS
    needs_threads = True

    def __init__(self, game: GameKind) -> None:
        super().__init__(game)
        self.name = Message("{game} tournament", game=game.presenter.title)

    def options(self, preferences: Preferences, target: int | None) -> Options:
        return tournament_options(preferences, self.game, {} if target is None else {"target": target})

    async def open(self, services: Services, home: Home, occurrence: Occurrence, preferences: Preferences) -> None:
        planned = tournament.Tournament(
            id=occurrence.id,
            guild_id=home.guild_id,
            channel_id=home.channel_id,
            kind=self.game.key,
            options=self.options(preferences, occurrence.target),
            best_of=1,
            language=current_language(),
            closes_at=occurrence.start_if_opened(services.now()),
            starts_itself=True,
            organiser_id=None,
        )
        with suppress(Refusal):  # the channel has another, or the server has its fill
            await services.store.tournaments.open(planned, services.now())

    async def lobby(self, services: Services, occurrence: Occurrence) -> Lobby | None:
        if (found := await services.store.tournaments.find(occurrence.id)) is None:
            return None
        too_few = Stage.TOO_FEW if found.entrants else Stage.NOBODY
        stages = {
            tournament.Stage.SIGN_UP: Stage.OPEN,
            tournament.Stage.CLOSED: too_few if len(found.entrants) < tournament.FEWEST_ENTRANTS else Stage.SKIPPED,
            tournament.Stage.STOPPED: Stage.CANCELLED,
        }
        return Lobby(stages.get(found.stage, Stage.HELD), found.channel_id, found.closes_at)

    async def close(self, services: Services, occurrence: Occurrence) -> None:
        with suppress(Refusal):
            await services.store.tournaments.change(occurrence.id, tournament.Tournament.stopped, services.now())


def event_kinds(games: GameKinds) -> dict[str, EventKind]:
    """Return the kinds of event, by the key of their game."""
    tournaments = {game.key: TournamentEvent(game) for game in tournament_games(games)}
    return {PARTY: PartyEvent(games[PARTY], games[Party.variant_of]), **tournaments}
