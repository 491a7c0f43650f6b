"""A game's rules, scores and odds."""

import discord

from bot.tables.table import Options
from bot.ui.game_kind import GameKind
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import duration
from bot.ui.scorepad.options import house_rules


def rules_card(game: GameKind, options: Options, gallery: Gallery) -> Screen:
    goal = f"{game.presenter.pitch}\nPlay to **{options.target:,}**, with 2 to 8 players."
    embed = discord.Embed(title=game.heading, description=goal, colour=game.presenter.colour)
    embed.set_thumbnail(url=gallery.urls.get(game.presenter.mascot))
    for section in game.presenter.card(options.house, gallery.emojis):
        embed.add_field(name=section.title, value=section.text, inline=False)
    in_force = zip(house_rules(game.rules, options), game.rules.house_rules, strict=True)
    house = "\n".join(
        f"**{status}.** {rule.description if rule.key in options.house else rule.otherwise}."
        for status, rule in in_force
    )
    embed.add_field(name="House rules here", value=house, inline=False)
    timer = f"{duration(options.timer)} for each decision. A timeout banks what you hold; two in a row put you out."
    embed.add_field(name="Timer", value=timer, inline=False)
    return Screen(embeds=[embed.set_footer(text=game.presenter.odds_note)])
