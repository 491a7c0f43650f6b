"""Deletes a private hint once the decision that it was for has been made."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

import discord

from bot.runtime.background import Background
from bot.tables.table import Table
from bot.ui.kit import discord_errors


class _Hint(NamedTuple):
    version: int  # of the table
    interaction: discord.Interaction  # a private message can be deleted only through this, and only until it expires


class Hints:
    """Remembers the hint that is on show for each game. Only the player in turn can have one."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._shown: dict[int, _Hint] = {}  # by game

    def note(self, table: Table, interaction: discord.Interaction) -> None:
        """Remember the hint that this interaction has just shown, and delete the previous one.

        Editing the old hint instead would show nothing to someone who has dismissed it.
        """
        self.drop(table.id)
        # Skip a deferred click: its original response is the scorepad, which must not be deleted.
        if interaction.response.type is discord.InteractionResponseType.channel_message:
            self._shown[table.id] = _Hint(table.version, interaction)

    def follow(self, table: Table) -> None:
        """Delete the game's hint if the table has moved on."""
        if (hint := self._shown.get(table.id)) and (table.version > hint.version or not table.live):
            self.drop(table.id)

    def drop(self, game_id: int) -> None:
        if (hint := self._shown.pop(game_id, None)) and not hint.interaction.is_expired():
            self._background.spawn(("hint", game_id), partial(_delete, hint.interaction))


async def _delete(interaction: discord.Interaction) -> None:
    with suppress(*discord_errors.FAILURES):
        await interaction.delete_original_response()
