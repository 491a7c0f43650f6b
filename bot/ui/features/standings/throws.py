"""A server's throws beside the odds."""

import math
from collections.abc import Mapping, Sequence

import discord

from bot.tables.results import ThrowCount
from bot.ui.game_kind import GameKind
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import count


def odds(counts: Sequence[tuple[GameKind, Mapping[str, ThrowCount]]]) -> Screen:
    return Screen(embeds=[_throws(game, throws) for game, throws in counts])


def _throws(game: GameKind, throws: Mapping[str, ThrowCount]) -> discord.Embed:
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
