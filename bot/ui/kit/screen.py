"""A message that is ready to send, and its buttons and menus."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any, NamedTuple

import discord

from bot.ui.kit.ids import Control, custom_id
from bot.words import _

PINK, GOLD, RED, GREY = 0xF48FB1, 0xFFC83D, 0xE5484D, 0x80848E


Item = discord.ui.Item[discord.ui.View]


class Upload(NamedTuple):
    name: str
    data: bytes
    description: str


class Screen(NamedTuple):
    """Everything that one message shows."""

    content: str = ""
    embeds: Sequence[discord.Embed] = ()
    controls: Sequence[Item] = ()
    uploads: Sequence[Upload] = ()

    def as_edit(self) -> dict[str, Any]:
        """Return the keyword arguments that edit a message into this screen. With no uploads, its files stay."""
        return self._parts() | ({"attachments": self._files()} if self.uploads else {})

    def as_message(self) -> dict[str, Any]:
        """Return the keyword arguments that send this screen."""
        return self._parts() | ({"files": self._files()} if self.uploads else {})

    def _parts(self) -> dict[str, Any]:
        return {"content": str(self.content), "embeds": list(self.embeds), "view": self._view()}

    def _files(self) -> list[discord.File]:
        return [discord.File(BytesIO(u.data), u.name, description=str(u.description)) for u in self.uploads]

    def _view(self) -> discord.ui.View:
        view = discord.ui.View(timeout=None)
        for control in self.controls:
            view.add_item(control)
        view.stop()  # so that discord.py stores nothing; clicks are routed by their ids
        return view


def button(
    label: str,
    control: str,
    *arguments: object,
    style: discord.ButtonStyle = discord.ButtonStyle.secondary,
    enabled: bool = True,
    row: int = 0,
) -> Item:
    """Make a button whose id holds `control` and `arguments`, by which its clicks are routed."""
    item_id = custom_id(control, *arguments)
    return discord.ui.Button(label=str(label), custom_id=item_id, style=style, disabled=not enabled, row=row)


def link_button(label: str, url: str, *, row: int = 0) -> Item:
    return discord.ui.Button(label=str(label), url=url, row=row)


def message_link(guild_id: int, channel_id: int, message_id: int | None = None) -> str:
    """Return the URL of a message, or of a channel or thread."""
    return f"https://discord.com/channels/{guild_id or '@me'}/{channel_id}" + (f"/{message_id}" if message_id else "")


def select(
    placeholder: str,
    options: Sequence[discord.SelectOption],
    control: str,
    *arguments: object,
    enabled: bool = True,
    row: int,
) -> Item:
    """Make a select menu whose id holds `control` and `arguments`. The chosen value follows those."""
    item_id = custom_id(control, *arguments)
    return discord.ui.Select(
        placeholder=str(placeholder), options=list(options), custom_id=item_id, disabled=not enabled, row=row
    )


def confirmation(question: str, control: str, subject: int) -> Screen:
    """Make a question with Cancel and Confirm, which leads to `control`.

    The question appears where the button that raised it was. So make that button the first in its row, and the second
    tap of a double tap lands on Cancel.
    """
    confirm = button(_("Confirm"), control, subject, style=discord.ButtonStyle.danger)
    return Screen(question, controls=(button(_("Cancel"), Control.CANCEL), confirm))
