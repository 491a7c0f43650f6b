"""A click on one of our controls, read no further than a move needs. discord.py is pinned, for this is its parser."""

from typing import Any, NamedTuple

import discord

from bot.tables.table import Person


class _Clicked(NamedTuple):
    """All that is read of a clicked message."""

    id: int
    flags: discord.MessageFlags


class Click(discord.Interaction):
    """discord.py reads the rest when something first asks for it."""

    __slots__ = ("_channel_id", "_unread", "person")
    _READ_LATER = frozenset(name for name in discord.Interaction.__slots__ if not name.startswith("_cs_"))

    def _from_data(self, data: Any) -> None:
        self._unread = unread = data.copy()
        message, member = unread.pop("message"), data.get("member", data)
        user, flags = member["user"], discord.MessageFlags._from_value(message.get("flags") or 0)
        self.id, self.token, self.data = int(data["id"]), data["token"], data["data"]
        self.type = discord.InteractionType.component
        self.locale = discord.enums.try_enum(discord.Locale, data.get("locale", "en-US"))
        self.guild_id = discord.utils._get_as_snowflake(data, "guild_id")
        self._channel_id = discord.utils._get_as_snowflake(data.get("channel", {}), "id")
        self.message = _Clicked(int(message["id"]), flags)  # type: ignore[assignment]
        self.person = Person(int(user["id"]), member.get("nick") or user.get("global_name") or user["username"])

    @property
    def channel_id(self) -> int | None:
        return self._channel_id

    def __getattr__(self, name: str) -> Any:
        if name in self._READ_LATER:
            message = self.message
            super()._from_data(self._unread)
            self.message = message
        return object.__getattribute__(self, name)


def person_of(interaction: discord.Interaction) -> Person:
    if isinstance(interaction, Click):
        return interaction.person
    return Person(interaction.user.id, interaction.user.display_name)
