"""Words the lines of a player's statistics for one board. A line with nothing to say is empty."""

from collections.abc import Iterator, Sequence

from bot.storage.standings.boards import TREND_GAMES, Career, Rivalry
from bot.tables.players import COMPUTER_NAMES, Player
from bot.ui.kit.text import distinct_names, escape, name_of, one_in, percent, rating, side_by_side, signed
from bot.ui.presenters.game_kind import GameKind
from bot.words import _, ngettext

RARE = 0.2  # a throw that is likelier than this is not worth telling
_SPARKS = "▁▂▃▄▅▆▇█"


def rating_line(career: Career) -> str:
    """Return this season's rating and rank."""
    if career.standing.rating is None:
        return _("No rating yet") if career.season == 1 else _("No rating yet in season {season}", season=career.season)
    return side_by_side(f"⭐ **{rating(career.standing.rating)}**", _rank_line(career))


def trend_line(career: Career) -> str:
    if not career.trend:
        return ""
    # Translators: {line} is a tiny chart of the rating, and {change} is such as "+12".
    return ngettext(
        "`{line}` {change} in {count} game",
        "`{line}` {change} in {count} games",
        len(career.trend) - 1,
        line=_sparkline(career.trend),
        change=signed(career.trend[-1] - career.trend[0]),
    )


def form_line(career: Career) -> str:
    """Compare the accuracy of the player's latest games with that of those before."""
    if (form := career.form) is None:
        return ""
    # Translators: {now} and {before} are percentages, and {latest} is 10.
    return ngettext(
        "🎯 Accuracy **{now}** in the last {latest} games, {before} in the {count} before",
        "🎯 Accuracy **{now}** in the last {latest} games, {before} in the {count} before",
        form.earlier_games,
        now=percent(form.latest),
        latest=TREND_GAMES,
        before=percent(form.earlier),
    )


def all_time_heading(career: Career) -> str:
    """Return the line that sets what follows apart from this season's figures, once there has been another season."""
    return "*" + _("All time") + "*" if career.season > 1 else ""


def rank_by_wins(career: Career) -> str:
    """Return this season's rank on a board of wins, on which nobody has one without a win."""
    return _rank_line(career) if career.season_wins else ""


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
    if career.rarest and career.rarest.chance <= RARE:
        throw = game.presenter.rare_throw(career.rarest.outcome, one_in(career.rarest.chance))
        yield _("Rarest throw: {throw}", throw=throw)


def _sparkline(values: Sequence[float]) -> str:
    low, span = min(values), max(values) - min(values) or 1
    return "".join(_SPARKS[round((value - low) / span * (len(_SPARKS) - 1))] for value in values)


def head_to_head(rivalry: Rivalry | None, name: str, asker: str) -> str:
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
