"""Translates the commands' descriptions, options and choices for each of Discord's locales. Names stay English."""

import asyncio
import logging
from collections.abc import Iterator

import discord
from discord import app_commands

from bot.ui.features import all_features
from bot.ui.presenters.game_kind import GameKinds
from bot.words import ENGLISH, IN_ENGLISH, catalogue, catalogue_file, languages, nearest_language, speaking

log = logging.getLogger(__name__)

LONGEST_TEXT, LONGEST_NAME = 100, 32  # Discord refuses the whole list of commands for one that is longer


def translatable(text: str) -> app_commands.locale_str:
    """Wrap a Message so that discord.py passes it to the Translator."""
    return app_commands.locale_str(str(text), marked=text)


class Translator(app_commands.Translator):
    def __init__(self) -> None:
        self._logged: set[str] = set()  # several locales and commands share a text

    async def load(self) -> None:
        for language in languages():  # so that no click waits for its catalogue
            await asyncio.to_thread(catalogue, language)

    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        language = nearest_language(locale.value)
        if language == ENGLISH or "marked" not in string.extras:
            return None
        marked, is_name = (
            string.extras["marked"],
            context.location is app_commands.TranslationContextLocation.command_name,
        )
        if fault := _too_long(marked, language, LONGEST_NAME if is_name else LONGEST_TEXT):
            if fault not in self._logged:
                self._logged.add(fault)
                log.warning(fault)
            return None
        with speaking(language):
            return str(marked)


def command_faults(games: GameKinds) -> list[str]:
    """Describe each translation in the commands that is too long for Discord."""
    faults = {_too_long(text, language, longest) for text, longest in _texts(games) for language in languages()}
    return sorted(filter(None, faults))


def _texts(games: GameKinds) -> Iterator[tuple[str, int]]:
    """Yield every translatable text of the commands, with its greatest length."""
    for feature in all_features():
        yield from ((menu.name, LONGEST_NAME) for menu in feature.user_menus(games))
        for command in feature.commands(games):
            texts = [part.description for part in (command, command.group, *command.options.values()) if part]
            texts += [name for option in command.options.values() for name in (option.choices or {}).values()]
            yield from ((text, LONGEST_TEXT) for text in texts)


def _too_long(text: str, language: str, longest: int) -> str | None:
    with speaking(language):
        if (length := len(str(text))) <= longest:
            return None
    with speaking(ENGLISH):
        entry = f"{catalogue_file(language)}: the translation of {str(text)!r}"
    return f"{entry} has {length} characters, and Discord allows {longest}. {IN_ENGLISH}"
