"""One player's statistics."""

from collections.abc import Iterator, Sequence

import discord

from bot.games.party import PARTY
from bot.storage.standings.boards import Career, Rivalry
from bot.tables.table import COMPUTER_NAMES, Player
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import (
    distinct_names,
    escape,
    name_of,
    one_in,
    percent,
    rating,
    side_by_side,
    signed,
    stacked,
)
from bot.ui.presenters.game_kind import GameKind
from bot.words import _, ngettext

_SPARKS = "▁▂▃▄▅▆▇█"


def stats(name: str, careers: Sequence[tuple[GameKind, Career]], *, own: bool, asker: str = "") -> Screen:
    """`asker` is the name of the person whom the head-to-head is with."""
    embeds = []
    for game, career in careers:
        embed = discord.Embed(title=game.heading, colour=game.presenter.colour)
        if game.key == PARTY:
            embed.description = stacked(*_parties(career))
        else:
            meetings = "" if own else _head_to_head(career.rivalry, name, asker)
            embed.description = stacked(*_rating(career), *_wins(career), meetings)
            embed.set_footer(text=side_by_side(*_feats(game, career)))
        embeds.append(embed)
    return Screen(_("**Stats** · {name}", name=escape(name)), embeds)


def _rating(career: Career) -> Iterator[str]:
    if career.standing.rating is None:
        yield _("No rating yet") if career.season == 1 else _("No rating yet in season {season}", season=career.season)
        return
    yield _("## {rating} rating", rating=rating(career.standing.rating))
    trend = ""
    if career.trend:
        # Translators: {line} is a tiny chart of the rating, and {change} is such as "+12".
        trend = ngettext(
            "`{line}` {change} in {count} game",
            "`{line}` {change} in {count} games",
            len(career.trend) - 1,
            line=_sparkline(career.trend),
            change=signed(career.trend[-1] - career.trend[0]),
        )
    yield stacked(_place(career), trend)


def _place(career: Career) -> str:
    place = career.standing.rank or career.standing.place
    if not place:
        return ""
    if career.season == 1:
        return _("Place **{place}** of {people}", place=place, people=career.people)
    return _(
        "Place **{place}** of {people} in season {season}", place=place, people=career.people, season=career.season
    )


def _wins(career: Career) -> Iterator[str]:
    if games := career.standing.games_vs_people:
        wins = career.standing.wins_vs_people
        # Translators: {share} is a percentage.
        yield _(
            "Won **{wins}** of {games} against people ({share})", wins=wins, games=games, share=percent(wins / games)
        )
    for level, name in COMPUTER_NAMES.items():
        if score := career.computers.get(level):
            computer = name_of(Player(None, name, level))
            yield _(
                "Won **{wins}** of {games} against {computer}", wins=score.wins, games=score.games, computer=computer
            )


def _parties(career: Career) -> Iterator[str]:
    standing = career.standing
    yield ngettext(
        "Won **{wins}** of {count} party", "Won **{wins}** of {count} parties", standing.games, wins=standing.wins
    )
    yield _place(career)


def _feats(game: GameKind, career: Career) -> Iterator[str]:
    standing = career.standing
    yield _("Best turn {points}", points=standing.best_turn)
    # Translators: wins in a row, now and at most.
    yield _("Streak {now}, at best {best}", now=career.streak, best=career.best_streak)
    if standing.accuracy is not None:
        yield ngettext(
            "Accuracy {share} in {count} decision",
            "Accuracy {share} in {count} decisions",
            standing.choices,
            share=percent(standing.accuracy),
        )
    if career.luck is not None:
        # Translators: {change} is the average for one game, such as "+2.5".
        yield _("Luck {change}% win chance a game", change=signed(100 * career.luck, 1))
    if career.rarest:
        throw = game.presenter.rare_throw(career.rarest.outcome, one_in(career.rarest.chance))
        yield _("Rarest throw: {throw}", throw=throw)


def _sparkline(values: Sequence[float]) -> str:
    low, span = min(values), max(values) - min(values) or 1
    return "".join(_SPARKS[round((value - low) / span * (len(_SPARKS) - 1))] for value in values)


def _head_to_head(rivalry: Rivalry | None, name: str, asker: str) -> str:
    """It names the asker, since everyone in the channel reads it."""
    if rivalry is None:
        return ""
    # Translators: how often this player finished ahead of {rival}, and how often behind.
    return ngettext(
        "**{ahead}–{behind}** against {rival} in {count} game",
        "**{ahead}–{behind}** against {rival} in {count} games",
        rivalry.games,
        ahead=rivalry.ahead,
        behind=rivalry.behind,
        rival=escape(distinct_names([name, asker])[1]),
    )
