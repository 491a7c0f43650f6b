"""Draws `/odds`, which compares a server's throws with the expected rates."""

from collections.abc import Mapping, Sequence

import discord

from bot.tables.results import ONE_SERVER_IN, ThrowCount, unlikely_counts
from bot.ui.features.standings.controls import StandingsControl
from bot.ui.kit.screen import Screen, button
from bot.ui.kit.text import stacked
from bot.ui.presenters.game_kind import GameKind
from bot.words import _, ngettext, number, percentage

_COMMONEST = 5  # rows of each game when several are shown together


def odds(counts: Sequence[tuple[GameKind, Mapping[str, ThrowCount]]], asker: int) -> Screen:
    """Build the odds screen. With several games, show only the commonest and the unlikely counts of each."""
    brief = len(counts) > 1
    controls = [
        # Translators: a button that opens the whole list. {icon} stands for its game.
        button(_("{icon} Every throw", icon=game.presenter.icon), StandingsControl.ODDS, asker, game.key)
        for game, throws in counts
        if brief and len(throws) > _COMMONEST
    ]
    return Screen(embeds=[_throws(game, throws, brief=brief) for game, throws in counts], controls=controls)


def _throws(game: GameKind, throws: Mapping[str, ThrowCount], *, brief: bool) -> discord.Embed:
    embed = discord.Embed(title=_("{game} · odds", game=game.heading), colour=game.presenter.colour)
    total = sum(throw.seen for throw in throws.values())
    if not total:
        embed.description = _("Nothing to count yet. Throws are added when a game ends.")
        return embed
    unlikely, names = unlikely_counts(throws), game.presenter.kinds
    kinds = [kind for kind in names if kind in throws]
    if brief:
        kinds = [kind for index, kind in enumerate(kinds) if index < _COMMONEST or kind in unlikely]
    embed.description = stacked(
        _verdict(total, as_expected=not unlikely),
        # Translators: the heads of two columns, each six letters wide: how often a throw came, and how often it should.
        _("`  seen   odds`"),
        *(_line(names[kind], throws[kind], total) + "\u00a0❗" * (kind in unlikely) for kind in kinds),
    )
    return embed.set_footer(text=str(game.presenter.odds_note))


def _verdict(total: int, *, as_expected: bool) -> str:
    if as_expected:
        return ngettext("**{count} throw**, in line with the odds", "**{count} throws**, in line with the odds", total)
    return ngettext(
        "**{count} throw**. Fewer than 1 server in {many} strays as far as those marked ❗",
        "**{count} throws**. Fewer than 1 server in {many} strays as far as those marked ❗",
        total,
        many=ONE_SERVER_IN,
    )


def _line(name: str, throw: ThrowCount, total: int) -> str:
    times = f" ×\u00a0{number(throw.seen)}" if throw.seen else ""
    return f"`{_rate(throw.seen / total):>6} {_rate(throw.expected / total):>6}` {name}{times}"


def _rate(share: float) -> str:
    if not share:
        return "–"
    return f"<{percentage(0.0001, 2)}" if share < 0.00005 else percentage(share, 1 if share >= 0.01 else 2)
