"""discord.py's embed and controls, kept as the JSON that Discord gets. It is pinned, for these are its internals.

Every click draws several and only sends them, so discord.py's own form is made only if something asks for it.
"""

from functools import cached_property, partial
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


class Option(discord.SelectOption):
    """One that is shared between menus, and so never changed."""

    @cached_property
    def _json(self) -> Any:
        return super().to_dict()

    def to_dict(self) -> Any:
        return self._json


class Embed(discord.Embed):
    """Reading or changing any part of it makes it an ordinary embed."""

    def __init__(self, json: dict[str, Any]) -> None:
        vars(self)["_json"] = json

    def to_dict(self) -> Any:
        return {"type": "rich", "flags": 0} | self._json if "_json" in vars(self) else super().to_dict()

    def __getattr__(self, name: str) -> Any:
        self._parse()
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        self._parse()
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        self._parse()
        super().__delattr__(name)

    def _parse(self) -> None:
        if "_json" in vars(self):
            parsed = discord.Embed.from_dict(self.to_dict())
            del vars(self)["_json"]
            for name in filter(partial(hasattr, parsed), discord.Embed.__slots__):
                setattr(self, name, getattr(parsed, name))
