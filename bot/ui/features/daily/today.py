"""Handles `/daily`. Each person has one try a day, shared between all servers and DMs."""

from collections.abc import Sequence

from bot.storage.daily import Board, Try, day_of, oldest_open_day
from bot.strategy.puzzles.puzzle import Puzzle
from bot.strategy.puzzles.written import UnknownRules
from bot.tables.refusals import Refusal
from bot.ui.features.daily import results
from bot.ui.features.daily.card import Card, next_button, option_at
from bot.ui.features.daily.controls import PuzzleControl
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.presenters.game_kind import STILL_SOLVING
from bot.words import Message, _, speaking

CLOSED = Message("That day's puzzle has closed. `/daily` has today's.")


async def begin(services: Services, reply: Reply) -> None:
    """Show the person's next puzzle, or their result.

    An unfinished try from yesterday comes first, so that midnight breaks no streak.
    """
    now = services.now()
    attempt = await services.store.daily.latest_try(reply.user_id)
    if attempt is None or attempt.day < (day_of(now) if attempt.finished else oldest_open_day(now)):
        attempt = Try(day_of(now))
    await reply.tell(await _next_screen(services, reply, attempt))


async def go_on(services: Services, reply: Reply, day: int) -> None:
    """Replace an answered puzzle with the next, or with the day's result."""
    await reply.edit(await _next_screen(services, reply, await services.store.daily.try_on(reply.user_id, day)))


async def answer(services: Services, reply: Reply, day: int, number: int, option: int) -> None:
    """Store and mark an answer. If the puzzle was already answered, show the first answer instead."""
    if reply.is_second_tap:  # the puzzle has appeared under the thumb that pressed "Play today's"
        return
    daily = services.store.daily
    attempt = await daily.try_on(reply.user_id, day)
    puzzles = await _open_puzzles(services, reply, attempt)
    if number == len(attempt.answers) < len(puzzles) and not await _was_erased(services, reply, attempt):
        puzzle = puzzles[number]
        chosen = option_at(puzzle, option)
        answered = attempt.answered(option, puzzle.cost(chosen), right=puzzle.is_right(chosen))
        await daily.save_answer(reply.user_id, answered, last=number + 1 == len(puzzles), now=services.now())
        attempt = await daily.try_on(reply.user_id, day)
    if number >= len(attempt.answers):  # the button is older than a `/forget-me` that erased the answers
        await reply.edit(await _next_screen(services, reply, attempt))
        return
    if attempt.finished and reply.guild_id:
        await daily.enter(reply.guild_id, day, reply.person)
    # Translators: buttons that go to the next puzzle, and after the last to the day's result.
    step = next_button(_("See my result") if attempt.finished else _("Next"), PuzzleControl.DAILY_NEXT, day)
    chosen = puzzles[number].options[attempt.answers[number]]
    await reply.edit(
        _card(services, puzzles, day, number).verdict(results.progress(attempt, len(puzzles)), chosen, step)
    )


async def share(services: Services, reply: Reply, day: int) -> None:
    """Post the person's result in the channel."""
    if reply.is_second_tap:
        return
    attempt = await services.store.daily.try_on(reply.user_id, day)
    if not attempt.finished:
        raise Refusal(_("You have no result for that day. `/daily` has today's puzzle."))
    language = await services.shared_language(reply)
    if not await services.store.daily.claim_share(reply.user_id, day, services.now()):
        raise Refusal(_("You have just shared that."))
    with speaking(language):
        screen = results.shared(reply.person.name, attempt, with_board=bool(reply.guild_id))
    await reply.post(screen)
    if reply.forced_private:
        await reply.tell(_("Discord lets only you see my messages here. Copy the squares to share them yourself."))


async def board(services: Services, reply: Reply, day: int) -> None:
    """Privately show the server's board for a day."""
    reply.require_server()
    if (found := await _board(services, reply, day)) is None:
        raise Refusal(CLOSED)
    await reply.tell(results.board_screen(day, found))


async def _next_screen(services: Services, reply: Reply, attempt: Try) -> Screen:
    if attempt.finished:
        record, found = await services.store.daily.record(reply.user_id), await _board(services, reply, attempt.day)
        return results.ending(attempt, record, found, day_of(services.now()), services.gallery)
    if await _was_erased(services, reply, attempt):
        return results.already_tried(attempt.day)
    puzzles = await _open_puzzles(services, reply, attempt)
    return _card(services, puzzles, attempt.day, len(attempt.answers)).question(results.progress(attempt, len(puzzles)))


async def _was_erased(services: Services, reply: Reply, attempt: Try) -> bool:
    """Return whether a try looks new only because `/forget-me` erased the first."""
    return not attempt.answers and await services.store.erasure.forgotten.had_try(attempt.day, reply.user_id)


async def _open_puzzles(services: Services, reply: Reply, attempt: Try) -> Sequence[Puzzle]:
    """Return the puzzles of a try's day, or raise Refusal if they cannot be played.

    A day closes at the end of the next day, or once the person has begun a later one.
    """
    now, latest = services.now(), await services.store.daily.latest_try(reply.user_id)
    if attempt.day < oldest_open_day(now) or (latest and latest.day > attempt.day):
        raise Refusal(CLOSED)
    today = attempt.day == day_of(now)
    try:
        puzzles = await (services.puzzles.of_day if today else services.puzzles.stored)(attempt.day)
    except UnknownRules:
        raise Refusal(_("That puzzle was made by a newer version of me. Try again once I am updated.")) from None
    if puzzles is None:
        raise Refusal(STILL_SOLVING if today else CLOSED)
    return puzzles


async def _board(services: Services, reply: Reply, day: int) -> Board | None:
    """Add the asker to the day's board if they have finished, and return it.

    Return None outside a server, and once the day has closed.
    """
    if not reply.guild_id or day < oldest_open_day(services.now()):
        return None
    await services.store.daily.enter(reply.guild_id, day, reply.person)
    return await services.store.daily.board(reply.guild_id, day, reply.user_id)


def _card(services: Services, puzzles: Sequence[Puzzle], day: int, number: int) -> Card:
    return Card(services.games, services.gallery, puzzles[number], PuzzleControl.DAILY_ANSWER, (day, number))
