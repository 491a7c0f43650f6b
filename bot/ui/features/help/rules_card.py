"""Draws a game's rules: how to play and score, and the pages that are a tap away."""

from collections.abc import Sequence

import discord

from bot.games.rules import MIN_SEATS, HouseRule
from bot.tables.formats import format_of
from bot.tables.options import Options
from bot.ui.features.help.controls import HelpControl
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Screen, button
from bot.ui.kit.text import duration, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.presenters.protocol import Page, Section
from bot.words import _


def rules_card(
    game: GameKind,
    options: Options,
    gallery: Gallery,
    *,
    timed: bool = True,
    game_id: int = 0,
    variants: Sequence[GameKind] = (),
) -> Screen:
    """Build the first page of a game's rules. `game_id` is that of the table with these options, if there is one."""
    goal = _(
        "Play to **{target}**, with {fewest} to {most} players.",
        target=options.target,
        fewest=MIN_SEATS,
        most=format_of(game.rules).most_seats,
    )
    embed = _embed(game, game.presenter.card(options.house, gallery.emojis))
    embed.description = goal
    controls = [
        button(page.label, HelpControl.RULES_DETAILS, game.key, game_id, number)
        for number, page in enumerate(game.presenter.details(options.house, gallery.emojis))
    ]
    if game.rules.house_rules or timed:
        label = _("House rules") if game.rules.house_rules else _("Timer")
        controls.append(button(label, HelpControl.HOUSE_RULES, game.key, game_id))
    controls += [button(variant.heading, HelpControl.KIND_RULES, variant.key) for variant in variants]
    if game_id:
        controls.append(button(_("Fair dice"), Control.DICE, game_id))
    return Screen(embeds=[embed], controls=controls)


def details_page(game: GameKind, page: Page) -> Screen:
    return Screen(embeds=[_embed(game, page.sections).set_footer(text=page.note or None)])


def house_rules_page(game: GameKind, options: Options, *, timed: bool) -> Screen:
    """Build the page that says which house rules are on. Leave out the timer unless `timed`."""
    sections = []
    if house := [_house_rule(rule, on=rule.key in options.house) for rule in game.rules.house_rules]:
        sections.append(Section(_("House rules here"), stacked(*house)))
    if timed:
        sections.append(Section(_("Timer"), format_of(game.rules).describe_clock(duration(options.timer))))
    return Screen(embeds=[_embed(game, sections)])


def _embed(game: GameKind, sections: Sequence[Section]) -> discord.Embed:
    embed = discord.Embed(title=game.heading, colour=game.presenter.colour)
    for section in sections:
        embed.add_field(name=section.title, value=section.text, inline=False)
    return embed


def _house_rule(rule: HouseRule, *, on: bool) -> str:
    if on:
        # Translators: a house rule's name, then a sentence that says what holds.
        return _("**{name} on.** {meaning}.", name=rule.title, meaning=rule.description)
    return _("**{name} off.** {meaning}.", name=rule.title, meaning=rule.otherwise)
