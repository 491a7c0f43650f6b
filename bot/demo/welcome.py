"""Posts the demo's first message, in English like its page. One press starts a game, and the next rolls."""

import itertools
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from unittest.mock import patch

import discord

from bot.demo import Demo
from bot.games.dice import KeyedDice, new_secret
from bot.games.rules import MIN_SEATS, default_house
from bot.tables.players import Level
from bot.tables.tournament import FEWEST_ENTRANTS
from bot.ui.handling import opening
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import PINK, Screen, button
from bot.ui.presenters.game_kind import GameKinds

# Each is a label and a command. The page runs the command for whoever presses a button that has one for its id.
PARTY = ("Party", "/pigs party")
TOURNAMENT = ("Tournament", "/tournament start game:pigs target:50")


@asynccontextmanager
async def welcoming(demo: Demo, guests: int) -> AsyncIterator[None]:
    """Post the invitation and start solving the games. Within the block, the first game's host moves first."""
    services = demo.services
    await demo.post(invitation(services.games, services.gallery, guests))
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


def invitation(games: GameKinds, gallery: Gallery, guests: int = 0) -> Screen:
    embed = discord.Embed(title="Pick a game, and roll!", colour=PINK)
    embed.set_thumbnail(url=gallery.urls.get("pair_jowler_trotter"))
    embed.set_footer(text="To play a friend's part too, change “Viewing as” or open another tab.")
    controls = []
    for row, game in enumerate(games.values()):
        embed.add_field(name=game.heading, value=game.presenter.pitch, inline=False)
        controls += [
            button(
                game.heading, Control.OPEN_AGAINST, game.key, Level.STEADY, style=discord.ButtonStyle.primary, row=row
            ),
            button("With friends", Control.OPEN, game.key, row=row),
        ]
    if guests:
        crowd = "1 guest is" if guests == 1 else f"{guests} guests are"
        embed.add_field(
            name="🎉 With a crowd", value=f"{crowd} here, and will join in. Take a place yourself, then press Start."
        )
        offered = [PARTY, TOURNAMENT] if guests + 1 >= FEWEST_ENTRANTS else [PARTY]
        controls += [discord.ui.Button(label=label, custom_id=line, row=len(games)) for label, line in offered]
    return Screen(embeds=[embed], controls=controls)
