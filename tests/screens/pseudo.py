"""A generated language with no Latin letter, in which any English that is left was never marked for translation."""

import gettext
import re
from contextlib import ExitStack, contextmanager
from functools import cache
from string import ascii_lowercase, ascii_uppercase
from unittest.mock import patch

from bot import words
from bot.tables.players import COMPUTER_NAMES
from tools.messages import gathered

PSEUDO = "be"  # Babel writes its dates, units and lists in Cyrillic, and Discord does not offer it
_CYRILLIC = str.maketrans(
    ascii_lowercase + ascii_uppercase, "".join(chr(first + n) for first in (0x430, 0x410) for n in range(26))
)
_SAME_IN_ANY_LANGUAGE = re.compile(
    "|".join(
        [
            r"<(a?:\w+:\d+|t:\d+(:\w)?)>",  # an emoji or a time
            r"https://\S+",
            r"`(/|python )[^`]*`",  # a command
            r"(^|(?<= · ))/[a-z]+$",  # or one that is a heading, or ends one
            r"\S+\.json",
            r"\b[0-9a-f]{8,}\b",  # a fingerprint or a secret
            rf"\b({'|'.join(['Trotter', 'Ann', 'Bob', 'Cleo', *COMPUTER_NAMES.values()])})\b",
        ]
    )
)


def unmarked(text):
    """The English words in a text."""
    return re.findall("[A-Za-z]+", _SAME_IN_ANY_LANGUAGE.sub("", text))


def _installed():
    real = words.catalogue
    return patch.object(words, "catalogue", lambda language: _catalogue() if language == PSEUDO else real(language))


@contextmanager
def speaking_pseudo():
    with _installed(), words.speaking(PSEUDO):
        yield


@contextmanager
def everyone_speaks_pseudo():
    """Only interactions bring it, so English also shows wherever the bot loses track of a language."""
    with _installed(), patch("bot.ui.kit.reply.nearest_language", lambda _locale: PSEUDO), ExitStack() as stack:
        for module in ("storage.games", "ui.features.standings.champions"):  # which check a language that was stored
            stack.enter_context(patch(f"bot.{module}.languages", lambda: [PSEUDO]))
        yield


class _Catalogue(gettext.NullTranslations):
    """Knows only what translators would be given."""

    def __init__(self, template):
        super().__init__()
        self._template = template

    def gettext(self, message):
        return self.pgettext(None, message)

    def pgettext(self, context, message):
        return _disguised(message) if self._template.get(message, context) else message

    def ngettext(self, singular, plural, count):
        message = singular if count == 1 else plural
        return _disguised(message) if self._template.get(singular) else message


@cache
def _catalogue():
    return _Catalogue(gathered())


def _disguised(message):
    return re.sub(r"(\{.*?\})|[A-Za-z]+", lambda match: match[1] or match[0].translate(_CYRILLIC), message)
