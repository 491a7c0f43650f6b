"""Stores tournaments. Each change is one transaction, which also schedules the jobs and posts that follow from it."""

import asyncio
import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.engines.database import Database
from bot.storage.jobs import JobStore
from bot.storage.posts import Post, PostStore
from bot.storage.schema import careers, games, posts, reserved_channels, servers
from bot.storage.schema.tournaments import LIVE_TOURNAMENT, tournaments
from bot.storage.schema.tournaments import tournament_contacts as contacts
from bot.storage.schema.tournaments import tournament_entrants as entrants
from bot.storage.schema.tournaments import tournament_matches as matches
from bot.storage.standings.boards import Standings
from bot.storage.standings.seasons import current_season
from bot.tables.options import Options
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.tables.tournament import Decision, Entrant, Match, Stage, Tournament, Trouble
from bot.words import ENGLISH, Message, languages

MOST_PER_SERVER = 3
ARCHIVE_SECONDS = 1800  # after a match, which leaves time for its Review and a friendly rematch
ANSWER_SECONDS = 15  # for a command to post the card, before the bot posts it by itself

# The kinds of job and post. Their subject is the tournament's id, unless a comment names another.
TABLES_JOB, THREADS_JOB = "tournament-tables", "tournament-threads"
ARCHIVE_JOB = "match-archive"  # "<tournament>:<match>"
CARD, PODIUM = "tournament-card", "tournament-podium"
RESULT = "match-result"  # "<tournament>:<match>"

UNKNOWN = Message("That tournament is not in my records.")
_PLAIN_FIELDS = ("id", "guild_id", "channel_id", "kind", "best_of", "closes_at", "starts_itself", "role_id")
_PROGRESS_FIELDS = ("stage", "seeds", "milestones")


Event = Callable[[Tournament], Tournament]


@dataclass(eq=False)
class _Pending:
    event: Event
    outcome: Tournament | Refusal | None = None


@dataclass
class _Queue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: list[_Pending] = field(default_factory=list)


class Tournaments:
    def __init__(self, database: Database, jobs: JobStore, post_store: PostStore, standings: Standings) -> None:
        self._database = database
        self._jobs = jobs
        self._posts = post_store
        self._standings = standings
        self._queues: WeakValueDictionary[int, _Queue] = WeakValueDictionary()

    async def open(self, tournament: Tournament, now: float, *, by_command: bool = False) -> bool:
        """Store a new tournament and have its card posted. Return False if it is stored already.

        With `by_command` the caller posts the card, and calls `adopt_card`. Raises Refusal if there is no room for it.
        """
        guild_id, options = tournament.guild_id, tournament.options
        row = {name: getattr(tournament, name) for name in (*_PLAIN_FIELDS, *_PROGRESS_FIELDS, "language")}
        row["options"] = json.dumps({"target": options.target, "house": sorted(options.house), "timer": options.timer})
        people = [(user_id, False) for user_id in set(tournament.invited)]
        people += [(tournament.organiser_id, True)] if tournament.organiser_id else []
        async with self._jobs.write() as connection:
            await connection.execute(self._database.upsert(servers).on_conflict_do_nothing(), {"guild_id": guild_id})
            await connection.execute(sa.select(servers).filter_by(guild_id=guild_id).with_for_update())  # one at a time
            if await connection.scalar(sa.select(tournaments.c.id).filter_by(id=tournament.id)):
                return False
            await _require_room(connection, tournament)
            await connection.execute(tournaments.insert(), row)
            if people:
                rows = [{"tournament_id": tournament.id, "user_id": user, "organiser": flag} for user, flag in people]
                await connection.execute(contacts.insert(), rows)
            await self._save_entrants(connection, (), tournament, now)
            await self._jobs.put(connection, TABLES_JOB, tournament.id, guild_id, tournament.closes_at)
            card = Post(CARD, str(tournament.id), guild_id, tournament.channel_id)
            await self._posts.add(connection, card, now + ANSWER_SECONDS if by_command else 0)
        return True

    async def adopt_card(self, tournament_id: int, message_id: int) -> None:
        """Store which message the command answered with, unless the bot has posted a card meanwhile."""
        card = posts.update().filter_by(kind=CARD, subject=str(tournament_id), message_id=None)
        async with self._jobs.write() as connection:
            await connection.execute(card.values(message_id=message_id))
            await self._posts.redraw(connection, CARD, tournament_id)

    async def replace_card_with_podium(self, card: Post) -> None:
        """Have the podium posted and the card deleted after it. A repeat does nothing."""
        async with self._jobs.write() as connection:
            if (await connection.execute(posts.delete().filter_by(kind=CARD, subject=card.subject))).rowcount:
                podium = Post(PODIUM, card.subject, card.guild_id, card.channel_id, old_message_id=card.message_id)
                await self._posts.add(connection, podium)

    async def change(self, tournament_id: int, event: Event, now: float) -> Tournament:
        """Apply `event` to a tournament as it stands, and store and return the outcome. Raises Refusal.

        Events that wait at the same time share a transaction, so that a crowd does not queue for the disk.
        """
        queue, pending = self._queues.setdefault(tournament_id, _Queue()), _Pending(event)
        queue.waiting.append(pending)
        try:
            async with queue.lock:
                if pending.outcome is None:
                    await self._apply(tournament_id, [each for each in queue.waiting if each.outcome is None], now)
        finally:
            queue.waiting.remove(pending)
        if isinstance(pending.outcome, Refusal):
            raise pending.outcome
        assert pending.outcome
        return pending.outcome

    async def stop_in_channel(self, channel_id: int, now: float) -> None:
        for tournament_id in await self._live(tournaments.c.channel_id == channel_id):
            await self.change(tournament_id, Tournament.stopped, now)

    async def stop_in_guild(self, guild_id: int, now: float) -> None:
        for tournament_id in await self._live(tournaments.c.guild_id == guild_id):
            await self.change(tournament_id, Tournament.stopped, now)

    async def forget(self, user_id: int) -> None:
        """Take a person out of the live tournaments, and have those redrawn. They lose their match when it comes."""
        theirs = sa.select(entrants.c.tournament_id).filter_by(user_id=user_id)
        live = sa.select(tournaments.c.id, tournaments.c.guild_id).where(tournaments.c.id.in_(theirs), LIVE_TOURNAMENT)
        async with self._jobs.write() as connection:
            for row in (await connection.execute(live.order_by(tournaments.c.id).with_for_update())).all():
                await connection.execute(entrants.delete().filter_by(tournament_id=row.id, user_id=user_id))
                await self._jobs.put(connection, TABLES_JOB, row.id, row.guild_id)
                await self._posts.redraw(connection, CARD, row.id)

    async def find(self, tournament_id: int) -> Tournament | None:
        async with self._database.snapshot() as connection:
            return await _load(connection, tournament_id)

    async def in_channel(self, channel_id: int) -> Tournament | None:
        """Return the channel's live tournament, if it has one."""
        found = await self._live(tournaments.c.channel_id == channel_id)
        return await self.find(found[0]) if found else None

    async def ratings(self, tournament: Tournament) -> dict[int, float]:
        """Return this season's ratings in the tournament's server and game, by user id."""
        query = sa.select(careers.c.user_id, careers.c.rating).where(careers.c.rating.is_not(None))
        async with self._database.read() as connection:
            season = await current_season(connection, tournament.guild_id)
            query = query.filter_by(guild_id=tournament.guild_id, kind=tournament.kind, season=season)
            return {row.user_id: row.rating for row in await connection.execute(query)}

    async def opened_games(self, tournament: Tournament) -> dict[int, bool]:
        """Return, for each match's latest game whose table has been opened, whether it is still live."""
        ids = [match.game_id for match in tournament.matches.values() if match.game_id]
        async with self._database.read() as connection:
            rows = await connection.execute(sa.select(games.c.id, games.c.ended_at).where(games.c.id.in_(ids)))
            return {row.id: row.ended_at is None for row in rows}

    async def missing(self, tournament_id: int, user_ids: Collection[int]) -> set[int]:
        """Return those of these people who are not among a tournament's entrants."""
        query = sa.select(entrants.c.user_id).filter_by(tournament_id=tournament_id)
        async with self._database.read() as connection:
            return set(user_ids) - set(await connection.scalars(query))

    async def known_threads(self, thread_ids: Collection[int]) -> set[int]:
        """Return those of these threads that belong to a match."""
        query = sa.select(matches.c.thread_id).where(matches.c.thread_id.in_(thread_ids))
        async with self._database.read() as connection:
            return set(await connection.scalars(query))

    async def _apply(self, tournament_id: int, batch: list[_Pending], now: float) -> None:
        """Apply events in order, under the row's lock, and give each its outcome once they are committed."""
        outcomes: list[Tournament | Refusal] = []
        async with self._jobs.write() as connection:
            if (before := await _load(connection, tournament_id, lock=True)) is None:
                raise Refusal(UNKNOWN)
            after = before
            for pending in batch:
                try:
                    outcomes.append(after := pending.event(after))
                except Refusal as refusal:
                    outcomes.append(refusal)
            if after != before:
                await self._save(connection, before, after, now)
                await self._schedule(connection, before, after, now)
        for pending, outcome in zip(batch, outcomes, strict=True):
            pending.outcome = outcome

    async def _live(self, condition: sa.ColumnElement[bool]) -> list[int]:
        async with self._database.read() as connection:
            return list(await connection.scalars(sa.select(tournaments.c.id).where(condition, LIVE_TOURNAMENT)))

    async def _save(self, connection: AsyncConnection, before: Tournament, after: Tournament, now: float) -> None:
        row = tournaments.update().filter_by(id=after.id)
        if after.milestones != before.milestones:
            await connection.execute(row.values(milestones=after.milestones))
        if after.stage is not before.stage:
            ended_at = None if after.live else now
            await connection.execute(row.values(stage=after.stage, seeds=after.seeds, ended_at=ended_at))
            await connection.execute(contacts.delete().filter_by(tournament_id=after.id))
            if after.stage is Stage.FINISHED:
                people = [Person(entrant.user_id, entrant.name) for entrant in after.entrants]
                winner_id = after.champion.user_id if after.champion else None
                await self._standings.record_tournament(connection, after.guild_id, after.id, people, winner_id, now)
        await self._save_entrants(connection, before.entrants, after, now)
        changed = [(number, match) for number, match in after.matches.items() if match != before.matches.get(number)]
        if rows := [{"tournament_id": after.id, "number": number, **match._asdict()} for number, match in changed]:
            insert = self._database.upsert(matches)
            fields = {name: insert.excluded[name] for name in Match._fields}
            await connection.execute(
                insert.on_conflict_do_update(index_elements=matches.primary_key, set_=fields), rows
            )

    async def _save_entrants(
        self, connection: AsyncConnection, before: Collection[Entrant], after: Tournament, now: float
    ) -> None:
        """Insert, update and delete entrants. An upsert could bring back someone who is being erased."""
        known, theirs = {entrant.user_id: entrant for entrant in before}, entrants.c.tournament_id == after.id
        if new := [entrant._asdict() for entrant in after.entrants if entrant.user_id not in known]:
            await connection.execute(entrants.insert().values(tournament_id=after.id, joined_at=now), new)
        if changed := [e for e in after.entrants if known.get(e.user_id, e) != e]:
            rows = [{"user": e.user_id, "seed": e.seed, "withdrawn": e.withdrawn} for e in changed]
            await connection.execute(entrants.update().where(theirs, entrants.c.user_id == sa.bindparam("user")), rows)
        if gone := known.keys() - {entrant.user_id for entrant in after.entrants}:
            await connection.execute(entrants.delete().where(theirs, entrants.c.user_id.in_(gone)))

    async def _schedule(self, connection: AsyncConnection, before: Tournament, after: Tournament, now: float) -> None:
        """Store the work that a change calls for."""
        guild_id, kept, were_kept = after.guild_id, _threads(after.undecided), _threads(before.undecided)
        if after.stage is not Stage.SIGN_UP:
            await self._jobs.put(connection, TABLES_JOB, after.id, guild_id)
        if set(after.without_threads) - set(before.without_threads):
            await self._jobs.put(connection, THREADS_JOB, after.id, guild_id)
        moves = after.milestones > before.milestones
        if moves or _on_the_card(after) != _on_the_card(before):
            await self._posts.redraw(connection, CARD, after.id, move=moves)
        for _number, thread_id in kept - were_kept:
            reserve = self._database.upsert(reserved_channels).on_conflict_do_nothing()
            await connection.execute(reserve, {"channel_id": thread_id, "guild_id": guild_id})
        for _number, thread_id in were_kept - kept:
            await connection.execute(reserved_channels.delete().filter_by(channel_id=thread_id))
        over, were_over = _threads(after.matches) - kept, _threads(before.matches) - were_kept
        for number, thread_id in over - were_over:
            subject = f"{after.id}:{number}"
            await self._posts.add(connection, Post(RESULT, subject, guild_id, thread_id))
            await self._jobs.put(connection, ARCHIVE_JOB, subject, guild_id, now + ARCHIVE_SECONDS)
        for number in after.matches:
            if after.knows_what_follows(number) and number in before.matches and not before.knows_what_follows(number):
                await self._posts.redraw(connection, RESULT, f"{after.id}:{number}")


def _threads(by_number: Mapping[int, Match]) -> set[tuple[int, int]]:
    """Return the number and the thread's id of each of these matches that has one."""
    return {(number, match.thread) for number, match in by_number.items() if match.thread}


def _on_the_card(tournament: Tournament) -> object:
    """Return what the card is drawn from, to tell whether it needs a redraw."""
    return tournament.stage, tournament.entrants, tournament.bracket, tournament.troubles


async def _require_room(connection: AsyncConnection, tournament: Tournament) -> None:
    query = sa.select(tournaments.c.channel_id).filter_by(guild_id=tournament.guild_id).where(LIVE_TOURNAMENT)
    taken = list(await connection.scalars(query))
    if tournament.channel_id in taken:
        raise Refusal(
            Message("This channel already has a tournament. Use another channel, or end it with `/tournament stop`.")
        )
    if len(taken) >= MOST_PER_SERVER:
        raise Refusal(
            Message(
                "This server has {limit} tournaments, which is the limit. Finish or stop one first: {channels}",
                limit=MOST_PER_SERVER,
                channels=" ".join(f"<#{channel_id}>" for channel_id in taken),
            )
        )


async def _load(connection: AsyncConnection, tournament_id: int, *, lock: bool = False) -> Tournament | None:
    query = sa.select(tournaments).filter_by(id=tournament_id)
    if (row := (await connection.execute(query.with_for_update() if lock else query)).first()) is None:
        return None

    async def rows_of(table: sa.Table, *order: sa.Column[Any]) -> list[Any]:
        return list(await connection.execute(sa.select(table).filter_by(tournament_id=tournament_id).order_by(*order)))

    signing_up, options = row.stage == Stage.SIGN_UP, json.loads(row.options)
    people = await rows_of(contacts, contacts.c.user_id) if signing_up else []
    return Tournament(
        **{name: getattr(row, name) for name in _PLAIN_FIELDS},
        options=Options(options["target"], frozenset(options["house"]), options["timer"]),
        language=row.language if row.language in languages() else ENGLISH,
        stage=Stage(row.stage),
        seeds=row.seeds,
        milestones=row.milestones,
        organiser_id=next((person.user_id for person in people if person.organiser), None),
        invited=tuple(person.user_id for person in people if not person.organiser),
        entrants=tuple(
            Entrant(each.user_id, each.name, each.seed, each.withdrawn)
            for each in await rows_of(entrants, entrants.c.joined_at, entrants.c.user_id)
        ),
        matches={} if signing_up else {each.number: _as_match(each) for each in await rows_of(matches)},
    )


def _as_match(row: Any) -> Match:
    match = Match(*(getattr(row, name) for name in Match._fields))
    return match._replace(
        decision=row.decision and Decision(row.decision), trouble=row.trouble and Trouble(row.trouble)
    )
