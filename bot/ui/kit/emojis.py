"""Uploads the pictures as application emojis, so that showing one costs no request."""

import hashlib
import logging

import discord

from bot.ui.art import pictures
from bot.ui.kit import discord_errors

log = logging.getLogger(__name__)


def emoji_name(stem: str) -> str:
    """Return a picture's emoji name, which changes when it is redrawn. The old emoji stays for old messages."""
    return f"{stem}_{hashlib.sha256(pictures()[stem]).hexdigest()[:6]}"


class Gallery:
    """Holds each picture's emoji and URL. It is empty until they are uploaded, and screens then use text."""

    def __init__(self) -> None:
        self.emojis: dict[str, str] = {}
        self.urls: dict[str, str] = {}

    async def upload(self, client: discord.Client) -> None:
        """Upload the pictures that are missing. If Discord refuses any, try the rest and then raise its error."""
        existing = {emoji.name: emoji for emoji in await client.fetch_application_emojis()}
        missing = []
        for stem in pictures():
            if emoji := existing.get(emoji_name(stem)):
                self._remember(stem, emoji)
            else:
                missing.append(stem)
        refusals: dict[str, discord.HTTPException] = {}
        for stem in missing:
            try:
                self._remember(
                    stem, await client.create_application_emoji(name=emoji_name(stem), image=pictures()[stem])
                )
            except discord.HTTPException as error:
                refusals[stem] = error
        if uploaded := len(missing) - len(refusals):
            log.info("Uploaded %d pictures as application emojis", uploaded)
        if refusals:
            log.warning("Text stands in for the pictures that Discord refused: %s", ", ".join(refusals))
            raise max(refusals.values(), key=discord_errors.will_pass)  # one that may pass brings an early retry

    def _remember(self, stem: str, emoji: discord.Emoji) -> None:
        self.emojis[stem], self.urls[stem] = str(emoji), emoji.url
