"""One player's statistics."""

from collections.abc import Sequence

import discord

from bot.storage.standings.boards import Career, Rivalry
from bot.ui.game_kind import GameKind
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import count, escape, one_in, percent, signed

_SPARKS = "▁▂▃▄▅▆▇█"


def stats(name: str, careers: Sequence[tuple[GameKind, Career]], *, own: bool) -> Screen:
    return Screen(embeds=[_career(name, game, career, own=own) for game, career in careers])


def _career(name: str, game: GameKind, career: Career, *, own: bool) -> discord.Embed:
    standing = career.standing
    lines = [f"### {escape(name)}"]
    if standing.rating is None:
        lines.append("**Rating** none yet")
    else:
        lines.append(f"**Rating** {standing.rating:.0f} · place {standing.place} of {career.people:,}")
    if career.trend:
        change, games = signed(career.trend[-1] - career.trend[0]), count(len(career.trend) - 1, "game")
        lines.append(f"**Trend** `{_sparkline(career.trend)}` {change} in {games}")
    lines += [
        f"**Wins** {standing.wins:,} of {standing.games:,} ({percent(standing.wins / standing.games)})",
        f"**Streak** {career.streak} now · {career.best_streak} at best",
        f"**Best turn** {standing.best_turn:,}",
    ]
    if career.rarest:
        throw = game.presenter.rare_throw(career.rarest.outcome, one_in(career.rarest.chance))
        lines.append(f"**Rarest throw** {throw}")
    if standing.accuracy is not None:
        lines.append(f"**Accuracy** {percent(standing.accuracy)} in {count(standing.choices, 'decision')}")
    if career.luck is not None:
        lines.append(f"**Luck** {signed(100 * career.luck, 1)} points of win chance a game")
    if not own:
        lines.append(f"**Head to head** {_head_to_head(career.rivalry)}")
    return discord.Embed(title=game.heading, description="\n".join(lines), colour=game.presenter.colour)


def _sparkline(values: Sequence[float]) -> str:
    low, span = min(values), max(values) - min(values) or 1
    return "".join(_SPARKS[round((value - low) / span * (len(_SPARKS) - 1))] for value in values)


def _head_to_head(rivalry: Rivalry | None) -> str:
    if rivalry is None:
        return "you two have not played"
    return f"you {rivalry.behind}, them {rivalry.ahead}, in {count(rivalry.games, 'game')}"
