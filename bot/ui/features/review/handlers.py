"""A game that has ended: its review and its record."""

import asyncio

from bot.games.versions import for_rules
from bot.storage.games import StoredGame, Unreadable
from bot.tables import record
from bot.tables.requests import Refusal
from bot.tables.table import Phase
from bot.ui.features.review.chart import draw_chart
from bot.ui.features.review.screens import review_screen
from bot.ui.game_kind import STILL_SOLVING
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, Upload
from bot.ui.kit.text import plain_name
from bot.ui.services import Services
from bot.words import _


async def review_last(services: Services, reply: Reply) -> None:
    game_id = await services.store.directory.last_finished(reply.channel_id)
    if game_id is None:
        raise Refusal(_("No game has been finished in this channel. `/history` has the whole server's."))
    await reply.post(await _review(services, reply, game_id))


async def review(services: Services, reply: Reply, game_id: int) -> None:
    await reply.tell(await _review(services, reply, game_id))


async def send_record(services: Services, reply: Reply, game_id: int) -> None:
    game = await _ended(services, reply, game_id)
    data = await asyncio.to_thread(record.export, game.empty, game.entries)
    name = f"{game.table.rules.key}-{game_id}.json"
    text = _(
        "Every throw of that game, and the secret behind them. Check it with `python -m bot verify {file}`.", file=name
    )
    await reply.tell(Screen(text, uploads=[Upload(name, data, _("The game's record"))]))


async def _review(services: Services, reply: Reply, game_id: int) -> Screen:
    game = await _ended(services, reply, game_id)
    table = game.table
    if table.phase is not Phase.FINISHED:
        raise Refusal(_("That game was stopped, so there is no result to review."))
    reviewed = await services.reviews.of(game)
    if reviewed is None:
        raise Refusal(STILL_SOLVING)
    chart = await asyncio.to_thread(draw_chart, reviewed.curve, [plain_name(player) for player in table.seated])
    return review_screen(table, for_rules(services.games, table.rules), reviewed, chart)


async def _ended(services: Services, reply: Reply, game_id: int) -> StoredGame:
    try:
        game = await services.store.games.load(game_id)
    except Unreadable:
        raise Refusal(_("That game's record is damaged, so I can't open it.")) from None
    if game is None or game.table.setup.guild_id != reply.guild_id:
        raise Refusal(_("That game is not in this server's records."))
    if game.table.live or game.table.state is None:
        raise Refusal(_("That game has not been played to its end."))
    return game
