"""Draws `/stats`, one player's statistics."""

from collections.abc import Iterator, Sequence

from bot.storage.standings.boards import Career, Rivalry
from bot.tables.players import COMPUTER_NAMES, Player
from bot.ui.features.standings.board_kind import BoardKind
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import distinct_names, escape, name_of, one_in, percent, rating, signed, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.words import _, ngettext

_SPARKS = "▁▂▃▄▅▆▇█"


def stats(name: str, careers: Sequence[tuple[BoardKind, Career]], *, own: bool, asker: str) -> Screen:
    """Build a player's statistics. Unless they are the asker's `own`, add the head-to-head with the name `asker`."""
    embeds = [
        kind.career_embed(career, "" if own else _head_to_head(career.rivalry, name, asker)) for kind, career in careers
    ]
    return Screen(_("**Stats** · {name}", name=escape(name)), embeds)


def rating_lines(career: Career) -> Iterator[str]:
    """Yield the player's rating, then their rank and the rating's recent trend."""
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
    yield stacked(_rank_line(career), trend)


def _rank_line(career: Career) -> str:
    place = career.standing.rank
    if not place:
        return ""
    if career.season == 1:
        return _("Place **{place}** of {people}", place=place, people=career.people)
    return _(
        "Place **{place}** of {people} in season {season}", place=place, people=career.people, season=career.season
    )


def win_lines(career: Career) -> Iterator[str]:
    """Yield the player's wins against people, then against each computer that they have played."""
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


def party_lines(career: Career) -> Iterator[str]:
    """Yield the player's party wins and their rank."""
    standing = career.standing
    yield ngettext(
        "Won **{wins}** of {count} party", "Won **{wins}** of {count} parties", standing.games, wins=standing.wins
    )
    yield _rank_line(career)


def personal_records(game: GameKind, career: Career) -> Iterator[str]:
    """Yield the player's best turn and streak, and their accuracy, luck and rarest throw if known."""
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
    """Describe the player's record against the asker, who is named because the whole channel reads it."""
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
