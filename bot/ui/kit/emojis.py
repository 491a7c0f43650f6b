"""The pictures, as application emojis: once uploaded, showing one costs no request."""

import hashlib
import logging

import discord

from bot.ui.art import pictures
from bot.ui.kit import discord_errors

log = logging.getLogger(__name__)


def emoji_name(stem: str) -> str:
    """A redrawn picture gets a new name. The old emoji stays, since old messages show it."""
    return f"{stem}_{hashlib.sha256(pictures()[stem]).hexdigest()[:6]}"


class Gallery:
    """Empty until the pictures are there, and screens then make do with text."""

    def __init__(self) -> None:
        self.emojis: dict[str, str] = {}
        self.urls: dict[str, str] = {}

    async def upload(self, client: discord.Client) -> None:
        """Tries every picture, and then raises what Discord did. A later call uploads those that are still missing."""
        existing = {emoji.name: emoji for emoji in await client.fetch_application_emojis()}
        missing = []
        for stem in pictures():
            if emoji := existing.get(emoji_name(stem)):
                self._hang(stem, emoji)
            else:
                missing.append(stem)
        refusals: dict[str, discord.HTTPException] = {}
        for stem in missing:
            try:
                self._hang(stem, await client.create_application_emoji(name=emoji_name(stem), image=pictures()[stem]))
            except discord.HTTPException as error:
                refusals[stem] = error
        if uploaded := len(missing) - len(refusals):
            log.info("Uploaded %d pictures as application emojis", uploaded)
        if refusals:
            log.warning("Text stands in for the pictures that Discord refused: %s", ", ".join(refusals))
            raise max(refusals.values(), key=discord_errors.will_pass)  # one that may pass brings an early retry

    def _hang(self, stem: str, emoji: discord.Emoji) -> None:
        self.emojis[stem], self.urls[stem] = str(emoji), emoji.url
