"""Reading facts off a message: its controls, names and numbers, whatever its wording, layout or language."""

import re
from collections import Counter

import discord
from babel.numbers import get_decimal_symbol, get_group_symbol

from bot.ui.kit.ids import Control, split_id
from bot.words import current_locale
from tests.support import simulator

# Mentions, emojis, timestamps, links and hashes have digits, but nobody reads those as numbers.
_NOT_NUMBERS = re.compile(r"<[@#:at][^<>\s]+>|https://\S+|\b[0-9a-f]{8,}\b")


class Text(str):
    __slots__ = ()

    @classmethod
    def of(cls, content, embeds):
        parts = [content]
        for embed in embeds:
            parts += [embed.author.name, embed.title, embed.description]
            parts += [*(f"{field.name}\n{field.value}" for field in embed.fields), embed.footer.text]
        return cls("\n".join(map(str, filter(None, parts))).replace("\u00a0", " "))

    @property
    def numbers(self):
        """In order, without their signs."""
        group, point = get_group_symbol(current_locale()).replace("\u00a0", " "), get_decimal_symbol(current_locale())
        pattern = rf"\d+(?:{re.escape(group)}\d{{3}}(?!\d))*(?:{re.escape(point)}\d+)?"
        found = re.findall(pattern, _NOT_NUMBERS.sub(" ", self))
        return [float(number.replace(group, "").replace(point, ".")) for number in found]

    @property
    def mentions(self):
        return re.findall(r"<@[!&]?\d+>", self)

    def shows(self, *numbers):
        """Each at least as often as it is given, in any order."""
        return Counter(numbers) <= Counter(self.numbers)

    def about(self, name):
        """The lines that have this name."""
        return Text("\n".join(line for line in self.splitlines() if _whole(name).search(line)))

    def names(self, among):
        """Those that appear, in the order in which they first do."""
        found = {name: match.start() for name in among if (match := _whole(name).search(self))}
        return sorted(found, key=found.get)


def _whole(name):
    return re.compile(rf"(?<![^\W_]){re.escape(str(name))}(?![^\W_])")


def control_of(item):
    """None for a link."""
    return item.custom_id and split_id(item.custom_id)[0]


def arguments_of(item):
    return split_id(item.custom_id)[1]


class Seen:
    """A message as it looked at one moment."""

    def __init__(self, env, message):
        self.id, self.content, self.embeds = message.id, message.content, message.embeds
        self.attachments, self.private = message.attachments, message.flags.ephemeral
        self.controls = [control for row in message.components for control in row.children]
        self.stored = simulator.snapshot(env, message)

    @property
    def text(self):
        return Text.of(self.content, self.embeds)

    @property
    def buttons(self):
        return [control for control in self.controls if isinstance(control, discord.Button)]

    @property
    def labels(self):
        """Of the buttons that can be pressed."""
        return [button.label for button in self.buttons if not button.disabled]

    @property
    def offered(self):
        """The controls that can be used."""
        return {control_of(item) for item in self.controls if not item.disabled}

    @property
    def moves(self):
        return self.offered & {Control.ROLL, Control.STAY, Control.CONTINUE}

    @property
    def live(self):
        """Whether this is the scorepad of a lobby or of a running game."""
        return bool(self.each(Control.ROLL) or self.each(Control.JOIN) or self.each(Control.ACCEPT))

    @property
    def refused(self):
        """Whether this is a private word and nothing more, as every refusal is."""
        return self.private and bool(self.content) and not (self.embeds or self.attachments)

    def offers(self, control, *numbers):
        """Whether the control can be used, and has these numbers on its label."""
        return any(
            not item.disabled and Text(getattr(item, "label", "")).shows(*numbers) for item in self.each(control)
        )

    def each(self, control):
        """The buttons or selects of one control, usable or not."""
        return [item for item in self.controls if control_of(item) == control]

    def button(self, control):
        return next((item for item in self.each(control) if isinstance(item, discord.Button)), None)

    def select(self, control):
        [select] = (item for item in self.each(control) if isinstance(item, discord.SelectMenu))
        return select
