"""Submits a click to its table, and answers with the scorepad."""

from collections.abc import Awaitable, Callable

from bot.sessions.manager import Gone
from bot.storage.engines.database import Damaged, StorageError, Unanswered
from bot.tables.refusals import AlreadySeated, NotSeated, OutOfTurn, Refusal, Stale
from bot.tables.requests import Request
from bot.tables.results import Update
from bot.tables.seating import AddComputer
from bot.tables.table import Table
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.words import Message

NOT_SAVED = Message("Your move was not made: my database is not answering. Nothing is lost, so try again in a moment.")
IN_DOUBT = Message("My database went silent, so I can't tell yet whether your move counted. The scorepad will show it.")


async def submit_click(
    services: Services,
    reply: Reply,
    game_id: int,
    request: Request,
    version: int | None = None,
    *,
    then: Callable[[Table], Awaitable[None]] | None = None,
) -> Update:
    """Carry out a click's request and redraw the scorepad. Raises Refusal, but not for a person's own double tap.

    `version` is the one on the button, if it has one. `then` is called only if the click changed the table.
    """
    with services.publisher.answer_coming(game_id):
        # Nothing is awaited before this, so a selection and the Roll after it reach the table in that order.
        try:
            update = await services.sessions.submit(game_id, request, channel_id=reply.channel_id)
        except Unanswered:
            raise Refusal(IN_DOUBT) from None
        except Damaged:
            raise
        except StorageError:
            raise Refusal(NOT_SAVED) from None
        except Gone:
            raise
        except Refusal as refusal:
            update = await services.sessions.look(game_id, reply.channel_id)
            if services.publisher.may_lag(game_id, stale_click=isinstance(refusal, Stale)):
                await services.publisher.answer_click(update, reply)
            if not _is_double_tap(update.table, request, refusal, reply.user_id, version, services.now()):
                raise
            return update
        await services.publisher.answer_click(update, reply)
    if then:
        await then(update.table)
    return update


def _is_double_tap(
    table: Table, request: Request, refusal: Refusal, user_id: int, version: int | None, now: float
) -> bool:
    if isinstance(request, AddComputer):  # the log names the computer, and not who asked for it
        return isinstance(refusal, Stale) and table.taps[-1].is_recent(now)
    too_late = isinstance(refusal, Stale | OutOfTurn | AlreadySeated | NotSeated)
    return too_late and table.tapped_twice(user_id, version, now)
