"""Looking into a game: its review, its record and its dice."""

from bot.games.versions import for_rules
from bot.sessions.reviews import Studied
from bot.storage.listings import Listing
from bot.tables.requests import Refusal
from bot.ui.features.review.chart import draw_chart
from bot.ui.features.review.proof import dice_screen, record_screen
from bot.ui.features.review.screens import Viewing, review_screen
from bot.ui.game_kind import STILL_SOLVING
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import distinct_players, plain_name
from bot.ui.services import Services
from bot.words import _, speaking


async def review_last(services: Services, reply: Reply) -> None:
    game_id = await services.store.directory.last_finished(reply.channel_id)
    if game_id is None and reply.guild_id:
        raise Refusal(_("No game has been finished in this channel. `/history` has the whole server's."))
    if game_id is None:
        raise Refusal(_("No game has been finished here yet."))
    listing = await _find(services, reply, game_id)
    studied = await _study(services, listing)
    seat = studied.seat_of(reply.user_id)
    with speaking(await services.shared_language(reply)):
        chart = await _chart(services, listing, studied)
        screen = _screen(services, studied, chart, Viewing(listing.ended_at, seat, seat))
    await reply.post(screen)


async def review(services: Services, reply: Reply, game_id: int) -> None:
    await _review_in_private(services, reply, game_id, None, in_place=False)


async def show_player(services: Services, reply: Reply, game_id: int, seat: int) -> None:
    """A public review stays as it is, so that nobody can put another's marks up for all to see."""
    message = reply.interaction.message
    await _review_in_private(services, reply, game_id, seat, in_place=bool(message and message.flags.ephemeral))


async def send_record(services: Services, reply: Reply, game_id: int) -> None:
    listing = await _find(services, reply, game_id)
    await reply.tell(record_screen(listing, await services.reviews.record_of(listing)))


async def show_dice(services: Services, reply: Reply, game_id: int) -> None:
    await reply.tell(dice_screen(await _find(services, reply, game_id)))


async def _review_in_private(
    services: Services, reply: Reply, game_id: int, seat: int | None, *, in_place: bool
) -> None:
    listing = await _find(services, reply, game_id)
    studied = await _study(services, listing)
    if seat is not None and seat >= len(studied.table.seats):
        raise Refusal(_("That game had no such player."))
    own = studied.seat_of(reply.user_id)
    viewing = Viewing(listing.ended_at, own, own if seat is None else seat, public=False)
    if in_place:
        await reply.edit(_screen(services, studied, None, viewing))
    else:
        await reply.tell(_screen(services, studied, await _chart(services, listing, studied), viewing))


async def _find(services: Services, reply: Reply, game_id: int) -> Listing:
    return await services.reviews.find(game_id, reply.guild_id, reply.channel_id)


async def _study(services: Services, listing: Listing) -> Studied:
    if (studied := await services.reviews.study(listing)) is None:
        raise Refusal(STILL_SOLVING)
    return studied


async def _chart(services: Services, listing: Listing, studied: Studied) -> bytes:
    """Never kept, since it has names in it."""
    names = [plain_name(player) for player in distinct_players(studied.table.seated)]
    return await services.reviews.in_turn(listing, lambda: draw_chart(studied.review.curve, names))


def _screen(services: Services, studied: Studied, chart: bytes | None, viewing: Viewing) -> Screen:
    table = studied.table
    return review_screen(table, for_rules(services.games, table.rules), studied.review, chart, viewing)
