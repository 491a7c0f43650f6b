"""discord.py's button and select, kept as the JSON that Discord gets. It is pinned, for these are its internals.

Every click draws several and only sends them, so discord.py's own form is made only if something asks for it.
"""

from functools import cached_property
from typing import Any

import discord


class _FromJson:
    _parse: Any
    _view = _row = _rendered_row = _id = _parent = None  # as discord.py begins an item
    _provided_custom_id = True

    def __init__(self, json: dict[str, Any], row: int) -> None:
        self._json, self.row = json, row

    @cached_property
    def _underlying(self) -> Any:
        return self._parse(self._json)

    def to_component_dict(self) -> Any:
        return self._underlying.to_dict() if "_underlying" in vars(self) else self._json


class Button(_FromJson, discord.ui.Button[discord.ui.View]):  # type: ignore[misc, override]
    _parse = discord.Button


class Select(_FromJson, discord.ui.Select[discord.ui.View]):  # type: ignore[misc, override]
    _parse = discord.SelectMenu
    _values = ()  # type: ignore[assignment]
