"""Draws a summary of docs/privacy.md, with a link to the host's own policy."""

import discord

from bot.services.retention import KEEP_DAYS
from bot.ui.kit.screen import PINK, Screen, link_button
from bot.ui.kit.text import stacked
from bot.words import _


def privacy_note(traces: str, policy_url: str | None) -> Screen:
    """Build the screen of what is kept. `traces` says how long erased data lasts on disk."""
    kept = _(
        "Your user id and display name, your games, ratings, trophies and daily puzzles, and what you sign up for. "
        "Never your messages. Whoever hosts me can read all of it."
    )
    how_long = _(
        "Until you use `/forget-me`. A server's data goes {days} days after it removes me, "
        "and a game in a DM {days} days after it ends.",
        days=KEEP_DAYS,
    )
    after = _(
        "Your past seats stay, with no name. A keyed hash of your id stays only for as long as it upholds "
        "a removal from the boards, your one try at a daily puzzle, or your one seat in a live game."
    )
    embed = discord.Embed(title=_("Privacy"), colour=PINK)
    embed.add_field(name=_("What I keep"), value=kept, inline=False)
    embed.add_field(name=_("For how long"), value=how_long, inline=False)
    embed.add_field(name=_("After you are forgotten"), value=stacked(after, traces), inline=False)
    return Screen(embeds=[embed], controls=[link_button(_("Privacy policy"), policy_url)] if policy_url else [])
