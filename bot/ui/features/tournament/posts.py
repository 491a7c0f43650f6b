"""Draws a tournament's stored posts from the database: its card, its podium and each match's result."""

import asyncio

import discord

from bot.storage.posts import Post
from bot.tables.tournament import Stage, Tournament, Trouble
from bot.ui.features.tournament import screens
from bot.ui.features.tournament.picture import draw_bracket
from bot.ui.handling.services import Services
from bot.ui.kit import permissions
from bot.ui.publishing.posts import Drawn
from bot.words import _, listed, speaking

_PICTURES = 0  # the key of the lock for drawing; the other locks have Discord ids, which are never 0


async def draw_card(services: Services, post: Post) -> Drawn | None:
    if (tournament := await services.store.tournaments.find(int(post.subject))) is None:
        return None
    if tournament.stage is Stage.FINISHED:
        await services.store.tournaments.replace_card_with_podium(post)
        return None
    game = services.games[tournament.kind]
    with speaking(tournament.language):
        if tournament.stage is Stage.SIGN_UP:
            card = screens.sign_up_card(tournament, game, services.gallery, inviting=post.message_id is None)
            return Drawn(card, tournament.invited, tournament.role_id, final=False)
        if not tournament.seeds:
            return Drawn(screens.closed_card(tournament, game))
        picture = await _picture(services, tournament, screens.ROUNDS_ON_A_CARD)
        card = screens.bracket_card(tournament, game, picture, _trouble(services, tournament))
        return Drawn(card, final=not tournament.live)


async def draw_podium(services: Services, post: Post) -> Drawn | None:
    if (tournament := await services.store.tournaments.find(int(post.subject))) is None:
        return None
    with speaking(tournament.language):
        picture = await _picture(services, tournament, tournament.bracket.rounds)
        podium = screens.podium(tournament, services.games[tournament.kind], services.gallery, picture)
    return Drawn(podium, [tournament.champion.user_id] if tournament.champion else [])


async def draw_result(services: Services, post: Post) -> Drawn | None:
    """Draw who went through. It stays stored until it can link to their next match."""
    tournament_id, number = map(int, post.subject.split(":"))
    if (tournament := await services.store.tournaments.find(tournament_id)) is None:
        return None
    with speaking(tournament.language):
        return Drawn(screens.match_result(tournament, number), final=tournament.knows_what_follows(number))


async def give_up(post: Post, error: discord.HTTPException) -> bool:
    """Drop a result that its thread refuses. The card has it too."""
    return False


async def _picture(services: Services, tournament: Tournament, rounds: int) -> bytes | None:
    """Draw the last rounds of the bracket, unless the bot may not attach files in the channel."""
    channel = services.client.get_channel(tournament.channel_id)
    if not (isinstance(channel, discord.TextChannel) and channel.permissions_for(channel.guild.me).attach_files):
        return None
    async with services.throttle.lock(_PICTURES):  # one at a time, which leaves a core free for moves
        return await asyncio.to_thread(draw_bracket, tournament, rounds)


def _trouble(services: Services, tournament: Tournament) -> str:
    """Say why matches are held up, if any are."""
    if not (troubles := tournament.troubles):
        return ""
    channel = services.client.get_channel(tournament.channel_id)
    needed = permissions.TO_OPEN_A_THREAD if Trouble.NO_THREAD in troubles else permissions.IN_A_THREAD
    if isinstance(channel, discord.TextChannel) and (lacking := permissions.missing_in(channel, needed)):
        return _("⚠️ Matches are waiting until an admin gives me {permissions} here.", permissions=listed(lacking))
    if Trouble.NO_THREAD in troubles:
        return _("⚠️ Discord won't make a thread just now. I keep trying, and the match's clock waits.")
    return _("⚠️ I can't show a match in its thread. Is it locked? Its clock waits.")
