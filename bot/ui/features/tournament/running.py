"""The job that runs a tournament. It compares what is stored with the tables, so it is safe to repeat at any moment."""

from contextlib import suppress
from functools import partial
from random import SystemRandom

from bot.games.dice import new_secret
from bot.sessions.manager import Gone
from bot.storage.jobs import AT_ONCE, Job
from bot.storage.tournaments import TABLES_JOB
from bot.tables.formats.match import MatchFormat
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.tables.requests import Request
from bot.tables.seating import Invite, Join, Leave
from bot.tables.table import Invitation, Phase, Setup, StopReason, Table
from bot.tables.tournament import Match, Stage, Tournament, Trouble
from bot.ui.features.tournament.threads import is_lost
from bot.ui.handling.opening import new_game_id, open_by_itself
from bot.ui.handling.services import Services

LOOK_SECONDS = 30  # between looks for what no event reports, such as a match that cannot be seen
UNSEEN_SECONDS = 10  # before the card says so


async def game_ended(services: Services, job: Job) -> None:
    """Wake the tournament of a game that has ended."""
    if (table := await _table(services, int(job.subject))) and isinstance(table.format, MatchFormat):
        await services.store.jobs.schedule(TABLES_JOB, table.format.tournament_id, job.guild_id)


async def run_tournament(services: Services, job: Job) -> float | None:
    """Do whatever is due in a tournament, and return when to look again."""
    store = services.store.tournaments
    if (tournament := await store.find(int(job.subject))) is None:
        return None
    if tournament.stage is Stage.SIGN_UP:
        if services.now() < tournament.closes_at:
            return tournament.closes_at
        ratings, now = await store.ratings(tournament), services.now()

        def start_or_close(latest: Tournament) -> Tournament:
            return latest.after_sign_up(ratings, SystemRandom(), now).advanced(partial(new_game_id, now))

        await store.change(tournament.id, start_or_close, now)
        return AT_ONCE

    opened = await store.opened_games(tournament)
    tournament = await _count_results(services, tournament, opened)
    undecided = tournament.undecided
    for number, match in tournament.matches.items():
        table = await _table(services, match.game_id) if match.game_id and opened.get(match.game_id) else None
        if table and (number not in undecided or table.setup.restored):
            await _call_off(services, tournament, number, table)
    waiting = {number: match for number, match in undecided.items() if match.thread and match.game_id not in opened}
    for number, match in waiting.items():
        if match.opens_at <= services.now():
            await _open_table(services, tournament, number)
    if not tournament.live:
        return None
    now = services.now()
    return min([now + LOOK_SECONDS, *(match.opens_at for match in waiting.values() if match.opens_at > now)])


async def _count_results(services: Services, tournament: Tournament, opened: dict[int, bool]) -> Tournament:
    """Store the games that have ended, what follows from them, and which matches cannot be seen."""
    ended: dict[int, tuple[int, Table | None]] = {}
    lost: dict[int, int] = {}
    for number, match in tournament.undecided.items():
        if match.game_id and opened.get(match.game_id) is False:
            ended[number] = match.game_id, (table := await _table(services, match.game_id))
            unreachable = table and table.stop and table.stop.reason is StopReason.UNREACHABLE
            if unreachable and match.thread and await is_lost(services, match.thread):
                lost[number] = match.thread
    now = services.now()

    def count(latest: Tournament) -> Tournament:
        for number, match in latest.undecided.items():
            game_id, table = ended.get(number, (None, None))
            if game_id and game_id == match.game_id:
                latest = latest.after_game(number, table, now)
            if match.thread and match.thread == lost.get(number):
                latest = latest.with_match(number, thread_lost=True)
            elif match.thread:
                latest = latest.with_match(number, trouble=Trouble.UNSEEN if _is_unseen(services, match) else None)
        return latest.advanced(partial(new_game_id, now))

    if count(tournament) == tournament:  # as at most looks, which then need no transaction
        return tournament
    return await services.store.tournaments.change(tournament.id, count, now)


def _is_unseen(services: Services, match: Match) -> bool:
    table = services.publisher.table_in(match.thread or 0)
    return table is not None and table.live and services.publisher.out_of_reach_for(table) >= UNSEEN_SECONDS


async def _call_off(services: Services, tournament: Tournament, number: int, table: Table) -> None:
    """End a game that can no longer decide its match. Withdrawing from a running game is leaving it."""
    if table.phase is Phase.PLAYING:
        for seed, player in zip(tournament.bracket.players(number), table.players, strict=False):
            if seed in tournament.withdrawn and player.user_id:
                with suppress(Refusal):
                    await services.sessions.submit(table.id, Leave(player.user_id, confirmed=True))
    await services.sessions.abandon(table.id, StopReason.ASKED)


async def _open_table(services: Services, tournament: Tournament, number: int) -> None:
    """Open a match's next game. If another game has its thread, the next look tries again."""
    match, rules = tournament.matches[number], services.games[tournament.kind].rules
    assert match.game_id
    assert match.thread
    setup = Setup(
        id=match.game_id,
        guild_id=tournament.guild_id,
        channel_id=match.thread,
        rules=rules,
        format=tournament.format_of(number),
        options=tournament.options.carried_over(rules),
        secret=new_secret(),
        timer_chosen=True,
        language=tournament.language,
    )
    people = [Person(*tournament.by_seed[seed][:2]) for seed in tournament.bracket.players(number)]
    requests: list[Request] = [Invite(person, Invitation.REMATCH) for person in people]
    requests += [] if match.ready_check else map(Join, people)
    await open_by_itself(services, setup, *requests, pings=match.ready_check)
    # Whoever used /forget-me since the tournament was read has just been stored again, with this table.
    for user_id in await services.store.tournaments.missing(tournament.id, [person.user_id for person in people]):
        await services.retention.forget(user_id)


async def _table(services: Services, game_id: int) -> Table | None:
    """Return a game's table, or None if it cannot be read."""
    try:
        return (await services.sessions.look(game_id)).table
    except Gone:
        return None
