"""Each person's latest hint, so that the next can take its place."""

from contextlib import suppress

import discord

from bot.ui.kit import discord_errors


class LastHints:
    """A private message can be deleted only through the interaction that it answered, and only while that lasts."""

    def __init__(self) -> None:
        self._answered: dict[tuple[discord.Client, int | None, int], discord.Interaction] = {}  # the oldest first

    async def replace_with(self, interaction: discord.Interaction) -> None:
        """Deleting beats editing, which would show nothing to someone who has dismissed the old hint."""
        reader = interaction.client, interaction.channel_id, interaction.user.id
        self._drop_expired()
        last = self._answered.pop(reader, None)
        # The "original response" of a click that was deferred is the scorepad itself.
        if interaction.response.type is discord.InteractionResponseType.channel_message:
            self._answered[reader] = interaction
        if last and not last.is_expired():
            with suppress(*discord_errors.FAILURES):
                await last.delete_original_response()

    def _drop_expired(self) -> None:
        while (oldest := next(iter(self._answered), None)) and self._answered[oldest].is_expired():
            del self._answered[oldest]
