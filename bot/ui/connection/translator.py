"""Translates the commands' descriptions, options and choices for each of Discord's locales. Names stay English."""

import asyncio

import discord
from discord import app_commands

from bot.words import ENGLISH, catalogue, languages, nearest_language, speaking


def translatable(text: str) -> app_commands.locale_str:
    """Wrap a Message so that discord.py passes it to the Translator."""
    return app_commands.locale_str(str(text), marked=text)


class Translator(app_commands.Translator):
    async def load(self) -> None:
        for language in languages():  # so that no click waits for its catalogue
            await asyncio.to_thread(catalogue, language)

    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        language = nearest_language(locale.value)
        if language == ENGLISH or "marked" not in string.extras:
            return None
        with speaking(language):
            return str(string.extras["marked"])
