"""Finds and announces the champions of a season."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import discord

from bot.storage.standings.boards import Board, Standing
from bot.storage.standings.ranking import Sort
from bot.ui.features.standings.board_kind import BoardKind
from bot.ui.features.standings.board_lines import board_names, people_on
from bot.ui.kit.screen import GOLD, Screen
from bot.ui.kit.text import rating, small, stacked
from bot.words import _, listed

Boards = Mapping[Sort, Board]  # one kind's first page by each sort


class Title(NamedTuple):
    """Pairs a sort, such as rating, with the people who lead the season by it."""

    sort: Sort
    holders: Sequence[Standing]  # several if they are tied


def champions(season: int, kinds: Sequence[tuple[BoardKind, Boards]]) -> discord.Embed | None:
    """Build the embed that lists a season's champions. Return None if there are none."""
    names = board_names(people_on(board for _kind, boards in kinds for board in boards.values()))
    embed = discord.Embed(title=_("🏆 Champions of season {number}", number=season), colour=GOLD)
    for kind, boards in kinds:
        if text := stacked(*(_line(title, names) for title in _titles(boards))):
            embed.add_field(name=kind.heading, value=text, inline=False)
    return embed if embed.fields else None


def champion_ids(kinds: Sequence[tuple[BoardKind, Boards]]) -> list[int]:
    """Return the user id of each champion, once."""
    holders = (holder for _kind, boards in kinds for title in _titles(boards) for holder in title.holders)
    return list(dict.fromkeys(holder.user_id for holder in holders))


def announcement(ended: int, kinds: Sequence[tuple[BoardKind, Boards]]) -> Screen:
    """Build the public message that congratulates the champions of season `ended` and opens the next."""
    mentions = listed(f"<@{user_id}>" for user_id in champion_ids(kinds))
    text = stacked(
        _("## Season {number} begins", number=ended + 1),
        _("Congratulations, {champions}!", champions=mentions) if mentions else "",
        small(_("Ratings start afresh. `/leaderboard` keeps the earlier seasons.")),
    )
    return Screen(text, list(filter(None, [champions(ended, kinds)])))


def _titles(boards: Boards) -> Iterator[Title]:
    """Yield the title of each board that has a leader with at least one win against people."""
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
