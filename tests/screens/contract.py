"""What every screen owes Discord and its reader. The sizes are from Discord's Message and Component references."""

import re
from collections import Counter

from discord import ComponentType

from bot.words import current_language
from tests.screens.pseudo import PSEUDO, unmarked

LONGEST = {
    "content": 2000,
    "embeds.title": 256,
    "embeds.author.name": 256,
    "embeds.description": 4096,
    "embeds.fields.name": 256,
    "embeds.fields.value": 1024,
    "embeds.footer.text": 2048,
    "components.components.label": 80,
    "components.components.placeholder": 150,
    "components.components.options.label": 100,
    "components.components.options.description": 100,
    "attachments.description": 1024,
}
ALL_EMBEDS = 6000
LONGEST_ID = 100
UNFILLED = re.compile(r"\{\w*([:!][^{}]*)?\}|\bNone\b|\bnan\b")


def check(screen):
    message = payload(screen)
    assert not (found := list(faults(message))), found


def payload(screen):
    """The screen as it travels to Discord. discord.py itself refuses controls that do not fit five rows of five."""
    message = screen.as_message()
    return {
        "content": message["content"] and str(message["content"]),
        "embeds": [embed.to_dict() for embed in message["embeds"]],
        "components": message["view"].to_components(),
        "attachments": [{"description": upload.description} for upload in screen.uploads],
    }


def texts(part, path=""):
    """Each text that a player can read in a payload, after its place, such as "embeds.fields.name"."""
    if isinstance(part, dict):
        for key, value in part.items():
            yield from texts(value, f"{path}.{key}" if path else key)
    elif isinstance(part, list):
        for item in part:
            yield from texts(item, path)
    elif path in LONGEST and part is not None:
        yield path, part


def faults(message):
    written = list(texts(message))
    if not any(text for _, text in written):
        yield "the message is empty"
    for place, text in written:
        if _length(text) > LONGEST[place]:
            yield f"{place} is over {LONGEST[place]} characters: {text!r}"
        if not text.strip() and place != "content":
            yield f"{place} is empty"
        if UNFILLED.search(text):
            yield f"{place} has a value missing: {text!r}"
        if current_language() == PSEUDO and unmarked(text):
            yield f"{place} is not all marked for translation: {text!r}"
    if sum(_length(text) for place, text in written if place.startswith("embeds")) > ALL_EMBEDS:
        yield f"the embeds together are over {ALL_EMBEDS} characters"
    if len(message["embeds"]) > 10 or any(len(embed.get("fields", ())) > 25 for embed in message["embeds"]):
        yield "there are over 10 embeds, or over 25 fields in one"
    yield from _control_faults([control for row in message["components"] for control in row["components"]])


def _control_faults(controls):
    yield from _id_faults([control["custom_id"] for control in controls if "custom_id" in control])
    for options in (
        control.get("options", ()) for control in controls if control["type"] == ComponentType.select.value
    ):
        yield from _id_faults([option["value"] for option in options])
        if not 1 <= len(options) <= 25:
            yield f"a menu has {len(options)} options"


def _id_faults(ids):
    for identity, uses in Counter(ids).items():
        if uses > 1:
            yield f"the id {identity!r} is used {uses} times"
        if not 1 <= len(identity) <= LONGEST_ID:
            yield f"the id {identity!r} is not from 1 to {LONGEST_ID} characters"


def _length(text):
    """In UTF-16 units, the stricter of the two ways to count an emoji."""
    return len(text.encode("utf-16-le")) // 2
