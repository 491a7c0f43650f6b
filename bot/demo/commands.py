"""Reads a slash command as the manual writes it, such as `/pigs start target:50`, and suggests what comes next."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import simcord
from discord import AppCommandOptionType as Type
from discord.app_commands import Command, Parameter

from bot.demo.simulation import Demo, NotDone


class Suggestion(NamedTuple):
    label: str
    detail: str
    line: str  # what the box holds once this is picked


class CommandLine:
    """A line that a member has typed in a channel, beginning with a slash."""

    def __init__(self, demo: Demo, member: simcord.MemberActor, channel: simcord.ChannelHandle, line: str) -> None:
        self._demo, self._member, self._channel = demo, member, channel
        self._line = re.sub(r"\s+", " ", line).lstrip()
        allowed = member.available_commands(channel)
        self._every = {c.qualified_name: c for c in demo.env.bot.tree.walk_commands() if isinstance(c, Command)}
        self._allowed = {name: command for name, command in self._every.items() if name in allowed}
        self._name = next((name for name in self._every if f"{self._line.lower()} ".startswith(f"/{name} ")), "")
        self._options = {each.display_name: each for each in self._every[self._name].parameters} if self._name else {}

    async def run(self) -> None:
        """Run the command. Raises NotDone if the line is not one that Discord would send."""
        if not self._name:
            raise NotDone(f"There is no command {self._line.strip()}. Type / to see them all.")
        if self._name not in self._allowed:
            raise NotDone(f"{self._member.name} may not use /{self._name}. View as {self._demo.people[0].name} first.")
        unnamed, given = self._split()
        if unnamed.strip():
            known = f"Write name:value, with one of: {', '.join(self._options)}." if self._options else "It has none."
            raise NotDone(f"“{unnamed.strip()}” is not an option of /{self._name}. {known}")
        values: dict[str, object] = {}
        for name, text in given:
            if name in values:
                raise NotDone(f"{name} is given twice.")
            values[name] = self._value(self._options[name], text.strip())
        if missing := [name for name, option in self._options.items() if option.required and name not in values]:
            raise NotDone(f"/{self._name} needs {' and '.join(missing)}.")
        await self._demo.run(self._member, self._channel, self._name, values)

    async def suggest(self) -> list[Suggestion]:
        """Return the commands, options or values that fit the end of the line."""
        if self._name not in self._allowed:
            typed = self._line[1:].lower()
            names = sorted((name for name in self._allowed if typed in name), key=lambda n: not n.startswith(typed))
            return [Suggestion(f"/{name}", self._allowed[name].description, f"/{name} ") for name in names]
        unnamed, given = self._split()
        if not given:
            return self._suggest_options(unnamed.lstrip(), given)
        name, typed = given[-1][0], given[-1][1].lstrip()
        values = [] if typed.endswith(" ") and self._is_valid(name, typed) else await self._suggest_values(given)
        return values or (self._suggest_options(typed.rpartition(" ")[2], given) if " " in typed else [])

    def _split(self) -> tuple[str, list[tuple[str, str]]]:
        """Return the text between the command and its first option, and each option's name and text."""
        rest = self._line[len(self._name) + 1 :]
        names = "|".join(map(re.escape, self._options))
        unnamed, *parts = re.split(f" ({names}):", rest, flags=re.IGNORECASE | re.ASCII) if names else [rest]
        return unnamed, [(name.lower(), text) for name, text in zip(parts[::2], parts[1::2], strict=True)]

    def _suggest_options(self, typed: str, given: list[tuple[str, str]]) -> list[Suggestion]:
        start = self._line.removesuffix(typed).rstrip()
        return [
            Suggestion(name, ("Required. " if option.required else "") + option.description, f"{start} {name}:")
            for name, option in self._options.items()
            if name.startswith(typed.lower()) and name not in dict(given)
        ]

    async def _suggest_values(self, given: list[tuple[str, str]]) -> list[Suggestion]:
        *earlier, (name, typed) = given
        option, start, typed = self._options[name], self._line.removesuffix(typed), typed.strip()
        if option.autocomplete:
            filled = {n: self._value(self._options[n], text.strip()) for n, text in earlier if self._is_valid(n, text)}
            offered = await self._demo.autocomplete(self._member, self._channel, self._name, name, typed, filled)
            return [Suggestion(choice["name"], "", f"{start}{choice['value']} ") for choice in offered]
        if choices := self._choices(option):
            return [
                Suggestion(label, "", f"{start}{value if isinstance(value, str) else label} ")
                for label, value in choices.items()
                if typed.lower() in label.lower() or _means(typed, label, value)
            ]
        return [] if " " in typed else [Suggestion(name, option.description, self._line)]

    def _choices(self, option: Parameter) -> dict[str, Any]:
        """Return an option's values by their labels, or nothing if it takes any number or text."""
        match option.type:
            case Type.boolean:
                return {"True": True, "False": False}
            case Type.user:
                return {f"@{member.name}": member for member in self._demo.members.values()}
            case Type.role:
                return {f"@{name.lstrip('@')}": role for name, role in self._demo.guild.roles.items()}
            case Type.channel:
                return {f"#{channel.name}": channel for channel in self._demo.channels().values()}
        return {choice.name: choice.value for choice in option.choices}

    def _is_valid(self, name: str, text: str) -> bool:
        with suppress(NotDone):
            self._value(self._options[name], text.strip())
            return True
        return False

    def _value(self, option: Parameter, text: str) -> object:
        name = option.display_name
        if not text:
            raise NotDone(f"{name} needs a value.")
        if choices := self._choices(option):
            for label, value in choices.items():
                if _means(text, label, value):
                    return value
            raise NotDone(f"{name} cannot be “{text}”. Choose one of: {', '.join(choices)}.")
        if option.type is Type.string:
            return text
        try:
            return int(text) if option.type is Type.integer else float(text)
        except ValueError:
            kind = "a whole number" if option.type is Type.integer else "a number"
            raise NotDone(f"{name} takes {kind}, not “{text}”.") from None


def _means(text: str, label: str, value: object) -> bool:
    """Check whether text names a choice: by its label, with or without the @ or #, or by its value or mention."""
    spellings = (label, label.lstrip("@#"), str(getattr(value, "mention", value)))
    return text.casefold() in (spelling.casefold() for spelling in spellings)
