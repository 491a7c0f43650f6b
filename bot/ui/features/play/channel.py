"""Handles `status`, `leave` and `stop`, the commands about the channel's game."""

from bot.games.versions import for_rules
from bot.storage.standings.periods import DAY_SECONDS
from bot.tables.refusals import NotSeated, Refusal, Stale
from bot.tables.requests import Request, carry_out
from bot.tables.results import Update
from bot.tables.seating import Leave, Stop
from bot.tables.table import Phase, Table
from bot.ui.features.play import finding, threads
from bot.ui.handling.services import Services, live_game
from bot.ui.kit.ids import Control
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, confirmation
from bot.ui.presenters.game_kind import GameKind
from bot.words import _


async def status(services: Services, reply: Reply, game: GameKind) -> None:
    update = await live_game(services, reply.channel_id)
    if update or not (reply.guild_id and await finding.list_threads(services, reply)):
        await services.publisher.answer_command(update or await _required(services, reply, game), reply, new=False)


async def leave(services: Services, reply: Reply, game: GameKind) -> None:
    table = (await _required(services, reply, game)).table
    if table.phase is Phase.LOBBY:
        await services.sessions.submit(table.id, Leave(reply.user_id))
        await reply.tell(_("You left the lobby of {game}.", game=_title(services, table)))
    else:
        await _ask_before_leaving(services, reply, table)


async def give_up(services: Services, reply: Reply, game_id: int) -> None:
    """Handle Give up, by asking first."""
    update = await services.sessions.look(game_id, reply.channel_id)
    # The confirmation's own token cannot reach the scorepad.
    if not (update.table.venue.bot_can_post and update.table.live):
        await services.publisher.answer_click(update, reply)
    if update.table.live:
        await _ask_before_leaving(services, reply, update.table)


async def stop(services: Services, reply: Reply, game: GameKind) -> None:
    if await threads.offer_to_stop(services, reply):
        return
    table = (await _required(services, reply, game)).table
    if table.phase is Phase.LOBBY:
        await services.sessions.submit(table.id, _stop(services, reply, table, confirmed=False))
        await reply.tell(_("You closed the lobby of {game}.", game=_title(services, table)))
    else:
        _stop(services, reply, table, confirmed=True).decide(table)
        question = _("Stop this game of {game}? Nobody gets a result.", game=_title(services, table))
        await reply.tell(confirmation(question, Control.CONFIRM_STOP, table.id))


async def confirm_leave(services: Services, reply: Reply, game_id: int) -> None:
    await _confirm(services, reply, game_id, Leave(reply.user_id, confirmed=True), _("You left the game."))


async def confirm_stop(services: Services, reply: Reply, game_id: int) -> None:
    table = (await services.sessions.look(game_id, reply.channel_id)).table
    await _confirm(services, reply, game_id, _stop(services, reply, table, confirmed=True), _("You stopped the game."))


async def _confirm(services: Services, reply: Reply, game_id: int, request: Request, done: str) -> None:
    try:
        await services.sessions.submit(game_id, request, channel_id=reply.channel_id)
    except (Stale, NotSeated):
        if not (await services.sessions.look(game_id)).table.tapped_twice(reply.user_id, None, services.now()):
            raise
    else:
        await reply.edit(Screen(done))


async def _ask_before_leaving(services: Services, reply: Reply, table: Table) -> None:
    after = carry_out(table, services.now(), Leave(reply.user_id, confirmed=True)).table  # refuse before asking
    title = _title(services, table)
    if table.format.admits_latecomers:  # Join stays on its scorepad, and would suggest a way back
        question = _("Leave for good? You can't join this game again.")
    elif not table.counts:
        question = _("Give up this game of {game}?", game=title)
    elif table.seat_of(reply.user_id) in after.counted_seats:
        question = _("Leave this game of {game}? It counts as a loss.", game=title)
    else:
        question = _("Leave this game of {game}? Before your first roll it does not count.", game=title)
    await reply.tell(confirmation(question, Control.CONFIRM_LEAVE, table.id))


def _stop(services: Services, reply: Reply, table: Table, *, confirmed: bool) -> Stop:
    # A conversation has no moderator, so anyone may clear away a game that its players have left lying.
    left_lying = not table.venue.moderated and table.idle_for(DAY_SECONDS, services.now())
    return Stop(reply.user_id, left_lying or reply.may("manage_messages"), confirmed, reply.person.name)


def _title(services: Services, table: Table) -> str:
    return for_rules(services.games, table.rules).presenter.title


async def _required(services: Services, reply: Reply, game: GameKind) -> Update:
    """Return the channel's live game. Raises a Refusal that says where else to look."""
    if update := await live_game(services, reply.channel_id):
        return update
    command = f"`/{game.key} start`"
    lines = [_("There is no game here. {command} opens one.", command=command)]
    if reply.guild_id:
        directory = services.store.directory
        own, live = await directory.live_with_player(reply.user_id), await directory.live_in_guild(reply.guild_id)
        if channels := [f"<#{channel_id}>" for channel_id, game_id in live.items() if game_id in own]:
            lines.append(_("Looking for your table? Try {channels}.", channels=", ".join(channels[:5])))
    raise Refusal("\n".join(lines))
