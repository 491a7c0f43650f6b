"""A server's throws beside the odds."""

import math
from collections.abc import Mapping, Sequence

import discord

from bot.tables.results import ThrowCount
from bot.ui.game_kind import GameKind
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import decimal
from bot.words import _, ngettext, number, percentage


def odds(counts: Sequence[tuple[GameKind, Mapping[str, ThrowCount]]]) -> Screen:
    return Screen(embeds=[_throws(game, throws) for game, throws in counts])


def _throws(game: GameKind, throws: Mapping[str, ThrowCount]) -> discord.Embed:
    embed = discord.Embed(title=_("{game} · odds", game=game.heading), colour=game.presenter.colour)
    total = sum(throw.seen for throw in throws.values())
    if not total:
        embed.description = _("Nothing to count yet. Throws are added when a game ends.")
        return embed
    rows = [(name, throws[kind]) for kind, name in game.presenter.kinds.items() if kind in throws]
    lines = [
        ngettext("{count} throw in this server so far.", "{count} throws in this server so far.", total),
        # Translators: the heads of two columns, each six letters wide: how often a throw came, and how often it should.
        _("`  seen   odds`"),
    ]
    lines += [
        f"`{_rate(throw.seen / total):>6} {_rate(throw.expected / total):>6}` {name}"
        + (f" ×\u00a0{number(throw.seen)}" if throw.seen else "")
        for name, throw in rows
    ]
    embed.description = "\n".join(lines)
    stray = decimal(100 / math.sqrt(total))
    # Translators: {points} is in percentage points, with one decimal.
    margin = _("By chance alone, rates stray by up to about {points} points at this count.", points=stray)
    return embed.set_footer(text=f"{margin}\n{game.presenter.odds_note}")


def _rate(share: float) -> str:
    return f"<{percentage(0.0001, 2)}" if 0 < share < 0.00005 else percentage(share, 1 if share >= 0.01 else 2)
