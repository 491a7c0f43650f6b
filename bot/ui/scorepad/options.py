"""Puts a game's options into words."""

from typing import Any

import discord

from bot.games.dice import fingerprint
from bot.games.rules import Rules
from bot.tables.options import Options
from bot.tables.series import series_wins
from bot.tables.table import Phase, Table
from bot.ui.kit.text import distinct_players, fixed_time, name_of, side_by_side
from bot.ui.presenters.game_kind import GameKind
from bot.words import _

SHORT_FINGERPRINT = 16
_DATED_FROM = 6 * 3600  # seconds; a time of day alone is unclear for a deadline further off


def title(table: Table, game: GameKind) -> str:
    # Translators: the game's name, and the score that wins it.
    return _("{game} to {target}", game=game.heading, target=table.options.target)


def deadline_time(table: Table, deadline: float) -> str:
    return fixed_time(deadline, with_date=table.options.timer >= _DATED_FROM)


def switch(name: str, *, on: bool) -> str:
    # Translators: whether a house rule or a setting is in force.
    return _("{name} on", name=name) if on else _("{name} off", name=name)


def house_rules(rules: Rules[Any], options: Options) -> list[str]:
    return [switch(rule.title, on=rule.key in options.house) for rule in rules.house_rules]


def terms(table: Table) -> str:
    """List whatever differs from a standard game, which may be nothing."""
    house = table.options.house
    unusual = (rule for rule in table.rules.house_rules if (rule.key in house) != rule.default)
    switches = [switch(rule.title, on=rule.key in house) for rule in unusual]
    if table.solo and table.phase is Phase.PLAYING and not table.setup.restored:
        return side_by_side(*switches)  # Give up needs the room; Hint speaks for itself, and no rating is at stake
    return side_by_side(
        *switches,
        # Translators: this and the next are in a game's footer. This one says that it has a Hint button.
        _("Hints") if table.options.coach else "",
        # Translators: the game was brought back from a backup, so it gives no rating or win.
        _("Restored: does not count") if table.setup.restored else "" if table.rated else _("Unrated"),
    )


def framed(table: Table, game: GameKind, text: str, colour: int) -> discord.Embed:
    """Make the embed of a game that has begun, with its title above and any unusual terms below."""
    embed = discord.Embed(description=text, colour=colour).set_author(name=title(table, game))
    return embed.set_footer(text=unusual) if (unusual := footer(table)) else embed


def series_score(table: Table) -> str:
    """Give the wins in a rematch's series, the leader's first. Return "" if no score is kept."""
    wins, present = series_wins(table), (*table.seats, *table.awaited)
    if not any(wins.values()):
        return ""
    players = dict(zip(present, distinct_players(table.players[number] for number in present), strict=True))
    ranked = sorted((number for number in present if wins[number] or len(present) == 2), key=lambda n: -wins[n])
    # Translators: the wins in a run of rematches. {score} is such as "Ann 2 · Bob 1".
    return _("Series: {score}", score=side_by_side(*(f"{name_of(players[n])}\u00a0**{wins[n]}**" for n in ranked)))


def footer(table: Table) -> str:
    """Return a scorepad's footer, which may be empty: any unusual terms and, in a lobby, the dice's fingerprint."""
    if table.phase is not Phase.LOBBY:
        return terms(table)
    short = fingerprint(table.setup.secret)[:SHORT_FINGERPRINT]
    return side_by_side(terms(table), _("Fingerprint {fingerprint}", fingerprint=short))
