"""Clicks on a lobby or a running game."""

from bot.games.rules import Verb
from bot.sessions.manager import Gone
from bot.storage.engines.database import StorageError, Unanswered
from bot.tables.levels import DEFAULT_LEVEL, Level
from bot.tables.requests import (
    AddComputer,
    Join,
    Leave,
    Pick,
    Play,
    Refusal,
    RemoveComputer,
    Request,
    Stale,
    Start,
)
from bot.ui.kit.reply import Reply
from bot.ui.services import Services
from bot.words import Message

NOT_SAVED = Message("Your move was not made: my database is not answering. Nothing is lost, so try again in a moment.")
IN_DOUBT = Message("My database went silent, so I can't tell yet whether your move counted. The scorepad will show it.")


async def join(services: Services, reply: Reply, game_id: int) -> None:
    await _submit(services, reply, game_id, Join(reply.person))


async def leave(services: Services, reply: Reply, game_id: int) -> None:
    await _submit(services, reply, game_id, Leave(reply.user_id))


async def add_computer(
    services: Services, reply: Reply, game_id: int, version: int, level: Level = DEFAULT_LEVEL
) -> None:
    await _submit(services, reply, game_id, AddComputer(reply.user_id, level, version))


async def remove_computer(services: Services, reply: Reply, game_id: int, player: int) -> None:
    await _submit(services, reply, game_id, RemoveComputer(reply.user_id, player))


async def start(services: Services, reply: Reply, game_id: int) -> None:
    await _submit(services, reply, game_id, Start(reply.user_id))


async def play(verb: Verb, services: Services, reply: Reply, game_id: int, version: int) -> None:
    await _submit(services, reply, game_id, Play(reply.user_id, version, verb))


async def keep(services: Services, reply: Reply, game_id: int, version: int, dice: str) -> None:
    await _submit(services, reply, game_id, Pick(reply.user_id, version, dice))


async def _submit(services: Services, reply: Reply, game_id: int, request: Request) -> None:
    with services.publisher.answer_coming(game_id):
        # Nothing is awaited before this, so a selection and the Roll after it reach the table in that order.
        try:
            update = await services.sessions.submit(game_id, request, channel_id=reply.channel_id)
        except Unanswered:
            raise Refusal(IN_DOUBT) from None
        except StorageError:
            raise Refusal(NOT_SAVED) from None
        except Gone:
            raise
        except Refusal as refusal:
            if services.publisher.may_lag(game_id, stale_click=isinstance(refusal, Stale)):
                await services.publisher.answer_click(await services.sessions.look(game_id, reply.channel_id), reply)
            raise
        await services.publisher.answer_click(update, reply)
