"""The pictures, as application emojis: once uploaded, showing one costs no request."""

import hashlib
import logging

import discord

from bot.ui.art import pictures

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
        """Raises what Discord does; a later call carries on from there."""
        existing = {emoji.name: emoji for emoji in await client.fetch_application_emojis()}
        missing = []
        for stem in pictures():
            if emoji := existing.get(emoji_name(stem)):
                self._hang(stem, emoji)
            else:
                missing.append(stem)
        for stem in missing:
            self._hang(stem, await client.create_application_emoji(name=emoji_name(stem), image=pictures()[stem]))
        if missing:
            log.info("Uploaded %d pictures as application emojis", len(missing))

    def _hang(self, stem: str, emoji: discord.Emoji) -> None:
        self.emojis[stem], self.urls[stem] = str(emoji), emoji.url
