"""A player's statistics, the server's history, and its throws beside the odds."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import discord

from bot.storage.history import LATEST, Direction
from bot.storage.standings import HISTORY_PAGE, Career, History, PastGame, Rivalry
from bot.tables.results import ThrowCount
from bot.ui.game import Game, Games
from bot.ui.ids import Control
from bot.ui.screens.screen import PINK, Screen, button
from bot.ui.text import count, escape, name_of, one_in, percent, relative_time, signed

_SPARKS = "▁▂▃▄▅▆▇█"
_LOSERS_SHOWN = 2


class HistoryQuery(NamedTuple):
    asker: int
    kind: str  # empty for every game
    player: int  # 0 for everyone
    page: int
    direction: Direction
    beyond: int  # the game to go on from, or 0


def stats(name: str, careers: Sequence[tuple[Game, Career]], *, own: bool) -> Screen:
    return Screen(embeds=[_career(name, game, career, own=own) for game, career in careers])


def _career(name: str, game: Game, career: Career, *, own: bool) -> discord.Embed:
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


def history(query: HistoryQuery, games: Games, found: History) -> Screen:
    numbered = list(enumerate(found.page, query.page * HISTORY_PAGE + 1))
    text = "\n\n".join(_past_game(number, games[past.kind], past) for number, past in numbered)
    embed = discord.Embed(title="Recent games", description=text or "No finished games to show.", colour=PINK)
    controls = [button(f"Review {number}", Control.REVIEW, past.id) for number, past in numbered]
    if query.page or found.more:
        newer, older = _newer_page(query, found), _older_page(query, found)
        controls.append(button("‹ Newer", Control.HISTORY, *newer, enabled=query.page > 0, row=1))
        controls.append(button("Older ›", Control.HISTORY, *older, enabled=found.more, row=1))
    return Screen(embeds=[embed], controls=controls)


def _newer_page(query: HistoryQuery, found: History) -> HistoryQuery:
    """The first page always has the latest games, however many have ended since."""
    if query.page > 1 and found.page:
        return query._replace(page=query.page - 1, direction=Direction.NEWER, beyond=found.page[0].id)
    return query._replace(page=0, direction=LATEST.direction, beyond=LATEST.game_id)


def _older_page(query: HistoryQuery, found: History) -> HistoryQuery:
    return query._replace(page=query.page + 1, direction=Direction.OLDER, beyond=found.page[-1].id if found.page else 0)


def _past_game(number: int, game: Game, past: PastGame) -> str:
    winner, *losers = past.finishers
    beaten = [f"{name_of(f.player)} {'(out)' if f.went_out else f'{f.score:,}'}" for f in losers[:_LOSERS_SHOWN]]
    more = f" and {len(losers) - _LOSERS_SHOWN} more" if len(losers) > _LOSERS_SHOWN else ""
    return (
        f"`{number}` {game.heading} · {relative_time(past.ended_at)}\n"
        f"**{name_of(winner.player)}** {winner.score:,} beat {', '.join(beaten)}{more}"
    )


def odds(counts: Sequence[tuple[Game, Mapping[str, ThrowCount]]]) -> Screen:
    return Screen(embeds=[_throws(game, throws) for game, throws in counts])


def _throws(game: Game, throws: Mapping[str, ThrowCount]) -> discord.Embed:
    embed = discord.Embed(title=f"{game.heading} · odds", colour=game.presenter.colour)
    total = sum(throw.seen for throw in throws.values())
    if not total:
        embed.description = "Nothing to count yet. Throws are added when a game ends."
        return embed
    rows = [(name, throws[kind]) for kind, name in game.presenter.kinds.items() if kind in throws]
    lines = [f"{count(total, 'throw')} in this server so far.", "`  seen   odds`"]
    lines += [
        f"`{_rate(throw.seen / total):>6} {_rate(throw.expected / total):>6}` {name}"
        + (f" ×\u00a0{throw.seen:,}" if throw.seen else "")
        for name, throw in rows
    ]
    embed.description = "\n".join(lines)
    margin = f"By chance alone, rates stray by up to about {100 / math.sqrt(total):.1f} points at this count."
    return embed.set_footer(text=f"{margin}\n{game.presenter.odds_note}")


def _rate(share: float) -> str:
    return "<0.01%" if 0 < share < 0.00005 else f"{share:.{1 if share >= 0.01 else 2}%}"
