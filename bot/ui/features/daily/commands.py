"""Declares `/daily` and `/puzzle`, and routes the buttons of puzzles and of Retry my mistakes."""

from collections.abc import Callable, Iterator, Mapping

import discord

from bot.services.jobs import JobKind
from bot.storage.downtime import HEARTBEAT_JOB
from bot.storage.jobs import Job
from bot.ui.features.daily import practice, retry, today
from bot.ui.features.daily.controls import PuzzleControl
from bot.ui.handling.feature import Command, Feature, Handler, Route
from bot.ui.handling.services import Services
from bot.ui.kit.ids import Control, number
from bot.ui.kit.ids import page_number as small_number
from bot.ui.presenters.game_kind import GameKinds
from bot.words import Message


def commands(games: GameKinds) -> Iterator[Command]:
    yield Command("daily", Message("Today's five puzzles: find the best move"), today.begin, anywhere=True)
    yield Command("puzzle", Message("Practise on as many puzzles as you like"), practice.begin, anywhere=True)


def jobs(services: Services) -> Mapping[str, JobKind]:
    async def heartbeat(job: Job) -> float:
        client = services.client
        shards = client.shards.values() if isinstance(client, discord.AutoShardedClient) else ()
        connected = not any(shard.is_closed() for shard in shards)
        return await services.store.daily.downtime.beat(job.due_at, services.now(), connected=connected)

    return {HEARTBEAT_JOB: JobKind(heartbeat)}


def _route(handler: Handler, *parsers: Callable[[str], object]) -> Route:
    return Route(handler, parsers, anywhere=True)


ROUTES: dict[str, Route] = {
    PuzzleControl.DAILY: _route(today.begin),
    PuzzleControl.DAILY_ANSWER: _route(today.answer, small_number, number, number),
    PuzzleControl.DAILY_NEXT: _route(today.go_on, small_number),
    PuzzleControl.DAILY_SHARE: _route(today.share, small_number),
    PuzzleControl.DAILY_BOARD: _route(today.board, small_number),
    PuzzleControl.PRACTICE: _route(practice.begin),
    PuzzleControl.PRACTICE_ANSWER: _route(practice.answer, str, number, number, number, small_number, number),
    PuzzleControl.PRACTICE_NEXT: _route(practice.go_on, small_number),
    Control.RETRY: _route(retry.begin, number),
    PuzzleControl.RETRY_ANSWER: _route(retry.answer, number, number, number, number),
    PuzzleControl.RETRY_NEXT: _route(retry.go_on, number, number),
}
FEATURE = Feature(commands, ROUTES, jobs=jobs)
