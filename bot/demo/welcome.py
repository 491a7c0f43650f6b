"""Posts the demo's first message, from which one press starts a game and the next rolls."""

import itertools
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from unittest.mock import patch

import discord

from bot.demo import Demo
from bot.games.dice import KeyedDice, new_secret
from bot.games.rules import MIN_SEATS, default_house
from bot.tables.players import Level
from bot.ui.handling import opening
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import PINK, Screen, button
from bot.ui.presenters.game_kind import GameKinds
from bot.words import _


@asynccontextmanager
async def welcoming(demo: Demo) -> AsyncIterator[None]:
    """Post the invitation and start solving the games. Within the block, the first game's host moves first."""
    services = demo.services
    await demo.post(invitation(services.games, services.gallery))
    for game in services.games.values():  # solved while the newcomer plays their first game
        game.strategy.fetch(game.rules.default_target, default_house(game.rules.house_rules))
    fresh = iter(new_secret, None)
    secrets = itertools.chain([next(filter(_lets_the_host_begin, fresh))], fresh)
    with patch.object(opening, "new_secret", secrets.__next__):
        yield


def _lets_the_host_begin(secret: bytes) -> bool:
    """Check whether this secret gives the host of a table for two the first turn.

    A newcomer should not begin by watching a computer. Choosing such a secret does not bias the throws.
    """
    return KeyedDice(secret, 0).below(MIN_SEATS) == 0


def invitation(games: GameKinds, gallery: Gallery) -> Screen:
    embed = discord.Embed(title=_("Pick a game, and roll!"), colour=PINK)
    embed.set_thumbnail(url=gallery.urls.get("pair_jowler_trotter"))
    # Translators: "Viewing as" is a menu on the demo's page, which is in English.
    embed.set_footer(text=_("To play a friend's part too, change “Viewing as” or open another tab."))
    controls = []
    for row, game in enumerate(games.values()):
        embed.add_field(name=game.heading, value=game.presenter.pitch, inline=False)
        controls += [
            button(
                game.heading, Control.OPEN_AGAINST, game.key, Level.STEADY, style=discord.ButtonStyle.primary, row=row
            ),
            button(_("With friends"), Control.OPEN, game.key, row=row),
        ]
    return Screen(embeds=[embed], controls=controls)
