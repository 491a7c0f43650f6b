"""Handles `/review`, and the Review, Record and Fair dice buttons."""

from bot.games.versions import for_rules
from bot.services.reviews import Studied
from bot.storage.listings import Listing
from bot.tables.refusals import Refusal
from bot.ui.features.review.chart import draw_chart
from bot.ui.features.review.proof import dice_screen, record_screen
from bot.ui.features.review.screens import Viewing, review_screen
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import distinct_players, plain_name
from bot.ui.presenters.game_kind import STILL_SOLVING
from bot.ui.scorepad.party.podium import every_place
from bot.words import Message, _, speaking


async def review_last(services: Services, reply: Reply) -> None:
    """Post the review of the channel's last finished game."""
    game_id = await services.store.directory.last_finished(reply.channel_id)
    if game_id is None and reply.guild_id:
        raise Refusal(_("No game has been finished in this channel. `/history` has the whole server's."))
    if game_id is None:
        raise Refusal(_("No game has been finished here yet."))
    with speaking(await services.shared_language(reply)):
        screen = await _review(services, reply, game_id, public=True)
    await reply.post(screen)


async def review(services: Services, reply: Reply, game_id: int) -> None:
    """Privately show a game's review."""
    await reply.tell(await _review(services, reply, game_id))


async def show_player(services: Services, reply: Reply, game_id: int, seat: int) -> None:
    """Privately show the review of the player who was chosen from the menu.

    A public review is left as it is, so that nobody can show another player's mistakes to the channel.
    """
    if (message := reply.interaction.message) and message.flags.ephemeral:
        await reply.edit(await _review(services, reply, game_id, seat, with_chart=False))
    else:
        await reply.tell(await _review(services, reply, game_id, seat))


async def send_record(services: Services, reply: Reply, game_id: int) -> None:
    listing = await _find(services, reply, game_id)
    await reply.tell(record_screen(listing, await services.reviews.record_of(listing)))


async def show_dice(services: Services, reply: Reply, game_id: int) -> None:
    await reply.tell(dice_screen(await _find(services, reply, game_id)))


async def _review(
    services: Services,
    reply: Reply,
    game_id: int,
    seat: int | None = None,
    *,
    public: bool = False,
    with_chart: bool = True,
) -> Screen:
    """Build the review of `seat`, or else of the asker. A game without reviews gets its finishing places."""
    listing = await _find(services, reply, game_id)
    if not services.reviews.covers(listing):
        party = await services.reviews.finished(listing)
        return every_place(party, for_rules(services.games, party.rules))
    if (studied := await services.reviews.study(listing)) is None:
        raise Refusal(STILL_SOLVING)
    table, own = studied.table, studied.seat_of(reply.user_id)
    if seat is not None and seat >= len(table.seats):
        raise Refusal(Message("That game had no such player."))
    chart = await _chart(services, listing, studied) if with_chart else None
    viewing = Viewing(listing.ended_at, own, own if seat is None else seat, public)
    return review_screen(table, for_rules(services.games, table.rules), studied.review, chart, viewing)


async def _find(services: Services, reply: Reply, game_id: int) -> Listing:
    return await services.reviews.find(game_id, reply.guild_id, reply.channel_id)


async def _chart(services: Services, listing: Listing, studied: Studied) -> bytes:
    """Draw the chart in the review queue. It is never cached, since it has names in it."""
    names = [plain_name(player) for player in distinct_players(studied.table.seated)]
    return await services.reviews.run_queued(listing, lambda: draw_chart(studied.review.curve, names))
