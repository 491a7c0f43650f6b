"""A message that is ready to send, and its controls."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any, NamedTuple

import discord

from bot.ui.kit.components import Button, Select
from bot.ui.kit.ids import Control, custom_id
from bot.words import _

PINK, GOLD, RED, GREY = 0xF48FB1, 0xFFC83D, 0xE5484D, 0x80848E

_ROW, _BUTTON, _SELECT = (discord.ComponentType[name].value for name in ("action_row", "button", "select"))
_DISABLED = {"disabled": True}

Item = discord.ui.Item[discord.ui.View]


class Upload(NamedTuple):
    name: str
    data: bytes
    description: str


class Screen(NamedTuple):
    content: str = ""
    embeds: Sequence[discord.Embed] = ()
    controls: Sequence[Item] = ()
    uploads: Sequence[Upload] = ()

    def as_edit(self) -> dict[str, Any]:
        return {"content": str(self.content), "embeds": list(self.embeds), "view": self._view()}

    def as_json(self) -> dict[str, Any]:
        """What discord.py would make of `as_edit`, at a third of the cost."""
        rows: dict[Any, list[object]] = {}
        for control in self.controls:
            rows.setdefault(control.row, []).append(control.to_component_dict())
        if None in rows:  # only a view can place them
            components = self._view().to_components()
        else:
            components = [{"type": _ROW, "components": rows[row]} for row in sorted(rows)]
        embeds = [embed.to_dict() for embed in self.embeds]
        return {"content": str(self.content), "embeds": embeds, "components": components}

    def as_message(self) -> dict[str, Any]:
        files = [discord.File(BytesIO(u.data), u.name, description=str(u.description)) for u in self.uploads]
        return self.as_edit() | ({"files": files} if files else {})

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
    json = {"type": _BUTTON, "custom_id": custom_id(control, *arguments), "label": str(label), "style": style.value}
    return Button(json if enabled else json | _DISABLED, row)


def select(
    placeholder: str,
    options: Sequence[discord.SelectOption],
    control: str,
    *arguments: object,
    enabled: bool = True,
    row: int,
) -> Item:
    json = {
        "type": _SELECT,
        "custom_id": custom_id(control, *arguments),
        "placeholder": str(placeholder),
        "options": [option.to_dict() for option in options],
    }
    return Select(json if enabled else json | _DISABLED, row)


def confirmation(question: str, control: str, subject: int) -> Screen:
    confirm = button(_("Confirm"), control, subject, style=discord.ButtonStyle.danger)
    return Screen(question, controls=(confirm, button(_("Cancel"), Control.CANCEL)))
