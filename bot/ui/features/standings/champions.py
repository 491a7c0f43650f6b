"""The end of a season."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import discord

from bot.storage.standings.boards import Board, Standing
from bot.storage.standings.ranking import Sort
from bot.ui.features.standings.board_lines import board_names, people_on
from bot.ui.kit.screen import GOLD, Screen
from bot.ui.kit.text import rating, small, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.words import _, listed

Boards = Mapping[Sort, Board]  # the first pages of one game


class Title(NamedTuple):
    sort: Sort
    holders: Sequence[Standing]  # several if they are level


def champions(season: int, games: Sequence[tuple[GameKind, Boards]]) -> discord.Embed | None:
    """None if nobody on the boards has a title, each of which takes a win against people."""
    names = board_names(people_on(board for _game, boards in games for board in boards.values()))
    embed = discord.Embed(title=_("🏆 Champions of season {number}", number=season), colour=GOLD)
    for game, boards in games:
        if text := stacked(*(_line(title, names) for title in _titles(boards))):
            embed.add_field(name=game.heading, value=text, inline=False)
    return embed if embed.fields else None


def champion_ids(games: Sequence[tuple[GameKind, Boards]]) -> list[int]:
    holders = (holder for _game, boards in games for title in _titles(boards) for holder in title.holders)
    return list(dict.fromkeys(holder.user_id for holder in holders))


def announcement(ended: int, games: Sequence[tuple[GameKind, Boards]]) -> Screen:
    mentions = listed(f"<@{user_id}>" for user_id in champion_ids(games))
    text = stacked(
        _("## Season {number} begins", number=ended + 1),
        _("Congratulations, {champions}!", champions=mentions) if mentions else "",
        small(_("Ratings start afresh. `/leaderboard` keeps the earlier seasons.")),
    )
    return Screen(text, list(filter(None, [champions(ended, games)])))


def _titles(boards: Boards) -> Iterator[Title]:
    for sort, board in sorted(boards.items()):
        leaders = [standing for standing in board.page if standing.rank == 1 and standing.wins_vs_people]
        if leaders and (sort is not Sort.RATING or leaders[0].rating):
            yield Title(sort, leaders)


def _line(title: Title, names: Mapping[int, str]) -> str:
    who, best = listed(f"**{names[holder.user_id]}**" for holder in title.holders), title.holders[0]
    if title.sort is Sort.RATING:
        # Translators: in this and the next, {names} is one person, or several who are level.
        return _("🥇 {names}: top rating, {rating}", names=who, rating=rating(best.rating or 0))
    return _(
        "🥇 {names}: most wins, {wins} of {games}", names=who, wins=best.wins_vs_people, games=best.games_vs_people
    )
