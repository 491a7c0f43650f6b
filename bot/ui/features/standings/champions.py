"""Announces the champions of a season, in a stored post that is tried until it lands."""

from collections.abc import Mapping, Sequence
from functools import partial

import discord

from bot.storage.posts import Post
from bot.storage.standings.organising import SEASON_POST, UNHURRIED_SEASON_POST, Announcement
from bot.storage.standings.ranking import Sort
from bot.storage.standings.trophies import Title
from bot.ui.features.standings.board_kind import BoardKind
from bot.ui.features.standings.board_lines import board_names
from bot.ui.features.standings.kinds import board_kinds
from bot.ui.handling.services import Services
from bot.ui.kit.screen import GOLD, Screen
from bot.ui.kit.text import FIELD_LIMIT, bold, fitted, rating, small, stacked
from bot.ui.publishing.posts import Drawn, PostKind
from bot.words import ENGLISH, _, languages, speaking

MOST_NAMED = 20  # people in one list; the rest are counted
_ROOM_FOR_NAMES = FIELD_LIMIT // 2 - 100  # a field has two titles, each with a few words


def season_posts(services: Services) -> Mapping[str, PostKind]:
    draw = partial(_draw, services)
    return {SEASON_POST: PostKind(draw), UNHURRIED_SEASON_POST: PostKind(draw, urgent=False)}


async def _draw(services: Services, post: Post) -> Drawn:
    guild_id, season, language = Announcement.parse(post.subject)
    titles = await services.store.standings.trophies.champions(guild_id, season)
    chosen = (await services.store.servers.preferences(guild_id)).language
    with speaking(chosen or (language if language in languages() else ENGLISH)):
        return Drawn(announcement(season, board_kinds(services.games), titles), _champion_ids(titles)[:MOST_NAMED])


def announcement(ended: int, kinds: Sequence[BoardKind], titles: Sequence[Title]) -> Screen:
    """Build the public message that congratulates the champions of season `ended` and opens the next."""
    mentions = fitted((f"<@{user_id}>" for user_id in _champion_ids(titles)), most=MOST_NAMED)
    text = stacked(
        _("## Season {number} begins", number=ended + 1),
        _("Congratulations, {champions}!", champions=mentions) if mentions else "",
        small(_("Ratings start afresh. `/leaderboard` keeps the earlier seasons.")),
    )
    return Screen(text, champions(ended, kinds, titles))


def champions(season: int, kinds: Sequence[BoardKind], titles: Sequence[Title]) -> list[discord.Embed]:
    """Build the embed that lists a season's champions, unless there are none."""
    names = board_names(title.holder for title in titles)
    embed = discord.Embed(title=_("🏆 Champions of season {number}", number=season), colour=GOLD)
    for kind in kinds:
        shared = ([title for title in titles if (title.kind, title.sort) == (kind.key, sort)] for sort in Sort)
        if text := stacked(*(_line(level, names) for level in shared if level)):
            embed.add_field(name=kind.heading, value=text, inline=False)
    return [embed] if embed.fields else []


def _champion_ids(titles: Sequence[Title]) -> list[int]:
    """Return the user id of each champion, once."""
    return list(dict.fromkeys(title.holder.user_id for title in titles))


def _line(level: Sequence[Title], names: Mapping[int, str]) -> str:
    """Name everyone who shares one title."""
    who = fitted((bold(names[title.holder.user_id]) for title in level), _ROOM_FOR_NAMES, most=MOST_NAMED)
    if level[0].sort is Sort.RATING:
        # Translators: in this and the next, {names} is one person, or several who are level.
        return _("🥇 {names}: top rating, {rating}", names=who, rating=rating(level[0].figure))
    return _("🥇 {names}: most wins, {wins}", names=who, wins=level[0].figure)
