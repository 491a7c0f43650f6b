"""One player's statistics."""

from collections.abc import Iterator, Sequence

import discord

from bot.storage.standings.boards import Career, Rivalry
from bot.ui.game_kind import GameKind
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import escape, one_in, percent, rating, signed
from bot.words import _, ngettext

_SPARKS = "▁▂▃▄▅▆▇█"


def stats(name: str, careers: Sequence[tuple[GameKind, Career]], *, own: bool) -> Screen:
    return Screen(embeds=[_career(name, game, career, own=own) for game, career in careers])


def _career(name: str, game: GameKind, career: Career, *, own: bool) -> discord.Embed:
    lines = [f"### {escape(name)}", *_rating(career), *_results(game, career), *_skill(career)]
    if not own:
        lines.append(_head_to_head(career.rivalry))
    return discord.Embed(title=game.heading, description="\n".join(lines), colour=game.presenter.colour)


def _rating(career: Career) -> Iterator[str]:
    standing = career.standing
    if standing.rating is None:
        yield _("**Rating** none yet")
    else:
        figure = rating(standing.rating)
        yield _(
            "**Rating** {rating} · place {place} of {people}", rating=figure, place=standing.place, people=career.people
        )
    if career.trend:
        games, line, change = (
            len(career.trend) - 1,
            _sparkline(career.trend),
            signed(career.trend[-1] - career.trend[0]),
        )
        # Translators: {line} is a tiny chart of the rating, and {change} is such as "+12".
        yield ngettext(
            "**Trend** `{line}` {change} in {count} game",
            "**Trend** `{line}` {change} in {count} games",
            games,
            line=line,
            change=change,
        )


def _results(game: GameKind, career: Career) -> Iterator[str]:
    wins, games = career.standing.wins, career.standing.games
    yield _("**Wins** {wins} of {games} ({share})", wins=wins, games=games, share=percent(wins / games))
    # Translators: wins in a row.
    yield _("**Streak** {now} now · {best} at best", now=career.streak, best=career.best_streak)
    yield _("**Best turn** {points}", points=career.standing.best_turn)
    if career.rarest:
        throw = game.presenter.rare_throw(career.rarest.outcome, one_in(career.rarest.chance))
        yield _("**Rarest throw** {throw}", throw=throw)


def _skill(career: Career) -> Iterator[str]:
    standing = career.standing
    if standing.accuracy is not None:
        yield ngettext(
            "**Accuracy** {share} in {count} decision",
            "**Accuracy** {share} in {count} decisions",
            standing.choices,
            share=percent(standing.accuracy),
        )
    if career.luck is not None:
        # Translators: {change} is the average for one game, such as "+2.5".
        yield _("**Luck** {change} points of win chance a game", change=signed(100 * career.luck, 1))


def _sparkline(values: Sequence[float]) -> str:
    low, span = min(values), max(values) - min(values) or 1
    return "".join(_SPARKS[round((value - low) / span * (len(_SPARKS) - 1))] for value in values)


def _head_to_head(rivalry: Rivalry | None) -> str:
    if rivalry is None:
        return _("**Head to head** you two have not played")
    # Translators: how often each of two players finished ahead of the other.
    return ngettext(
        "**Head to head** you {yours}, them {theirs}, in {count} game",
        "**Head to head** you {yours}, them {theirs}, in {count} games",
        rivalry.games,
        yours=rivalry.behind,
        theirs=rivalry.ahead,
    )
