"""Draws a game's rules, scores and odds."""

import discord

from bot.games.rules import MIN_SEATS, HouseRule
from bot.tables.formats import format_of
from bot.tables.options import Options
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import duration, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.words import _


def rules_card(game: GameKind, options: Options, gallery: Gallery, *, timed: bool = True) -> Screen:
    """Build the screen of a game's rules under these options. Leave out the timer unless `timed`."""
    table_format = format_of(game.rules)
    goal = _(
        "Play to **{target}**, with {fewest} to {most} players.",
        target=options.target,
        fewest=MIN_SEATS,
        most=table_format.most_seats,
    )
    embed = discord.Embed(
        title=game.heading, description=stacked(game.presenter.pitch, goal), colour=game.presenter.colour
    )
    for section in game.presenter.card(options.house, gallery.emojis):
        embed.add_field(name=section.title, value=section.text, inline=False)
    if house := [_house_rule(rule, on=rule.key in options.house) for rule in game.rules.house_rules]:
        embed.add_field(name=_("House rules here"), value=stacked(*house), inline=False)
    if timed:
        embed.add_field(name=_("Timer"), value=table_format.describe_clock(duration(options.timer)), inline=False)
    return Screen(embeds=[embed.set_footer(text=game.presenter.odds_note)])


def _house_rule(rule: HouseRule, *, on: bool) -> str:
    if on:
        # Translators: a house rule's name, then a sentence that says what holds.
        return _("**{name} on.** {meaning}.", name=rule.title, meaning=rule.description)
    return _("**{name} off.** {meaning}.", name=rule.title, meaning=rule.otherwise)
