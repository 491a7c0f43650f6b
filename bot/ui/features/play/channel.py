"""Commands about the channel's game: status, leave and stop."""

from bot.tables.requests import Leave, Refusal, Stop
from bot.tables.table import Phase
from bot.tables.update import Update
from bot.ui.game_kind import GameKind
from bot.ui.kit.ids import Control
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, confirmation
from bot.ui.services import Services, live_game
from bot.words import _


async def status(services: Services, reply: Reply, game: GameKind) -> None:
    await services.publisher.answer_command(await _required(services, reply, game), reply, new=False)


async def leave(services: Services, reply: Reply, game: GameKind) -> None:
    table = (await _required(services, reply, game)).table
    if table.phase is Phase.LOBBY:
        await services.sessions.submit(table.id, Leave(reply.user_id))
        await reply.tell(_("You left the lobby."))
    else:
        Leave(reply.user_id, confirmed=True).decide(table)  # refuse now, rather than after asking
        await reply.tell(confirmation(_("Leave this game? It counts as a loss."), Control.CONFIRM_LEAVE, table.id))


async def stop(services: Services, reply: Reply, game: GameKind) -> None:
    table = (await _required(services, reply, game)).table
    if table.phase is Phase.LOBBY:
        await services.sessions.submit(table.id, _stop(reply, confirmed=False))
        await reply.tell(_("You closed the lobby."))
    else:
        _stop(reply, confirmed=True).decide(table)
        await reply.tell(confirmation(_("Stop this game? Nobody gets a result."), Control.CONFIRM_STOP, table.id))


async def confirm_leave(services: Services, reply: Reply, game_id: int) -> None:
    await services.sessions.submit(game_id, Leave(reply.user_id, confirmed=True), channel_id=reply.channel_id)
    await reply.edit(Screen(_("You left the game.")))


async def confirm_stop(services: Services, reply: Reply, game_id: int) -> None:
    await services.sessions.submit(game_id, _stop(reply, confirmed=True), channel_id=reply.channel_id)
    await reply.edit(Screen(_("You stopped the game.")))


def _stop(reply: Reply, *, confirmed: bool) -> Stop:
    return Stop(reply.user_id, reply.may("manage_messages"), confirmed)


async def _required(services: Services, reply: Reply, game: GameKind) -> Update:
    if update := await live_game(services, reply.channel_id):
        return update
    directory = services.store.directory
    own = await directory.live_with_player(reply.user_id)
    channels = [
        f"<#{id_}>" for id_, game_id in (await directory.live_in_guild(reply.guild_id)).items() if game_id in own
    ]
    lines = [_("There is no game here. {command} opens one.", command=f"`/{game.key} start`")]
    if channels:
        lines.append(_("Looking for your table? Try {channels}.", channels=", ".join(channels[:5])))
    raise Refusal("\n".join(lines))
