"""Translates and formats text for players. docs/architecture.md says how to write a message."""

import gettext
import logging
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import Any, Self

from babel import Locale, localedata
from babel.lists import format_list
from babel.numbers import format_decimal

log = logging.getLogger(__name__)

ENGLISH = "en"  # the language of the messages in the code
CATALOGUES = Path(__file__).with_name("locales")
LONGEST_LABEL = 80  # Discord's limit on a button's
IN_ENGLISH = "English is shown instead."
MOST_GROWTH = 3  # times the English, for a translation that is longer than a label

_language = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Set the current language within the block.

    Use it whenever a message is drawn, since a background task inherits the language of whoever started it.
    """
    earlier = _language.set(language)
    try:
        yield
    finally:
        _language.reset(earlier)


def current_language() -> str:
    return _language.get()


@cache
def languages() -> tuple[str, ...]:
    """Return the codes of the available languages, English first."""
    return (ENGLISH, *sorted(file.stem for file in CATALOGUES.glob("*.po") if localedata.exists(file.stem)))


@lru_cache(maxsize=256)
def nearest_language(locale: str) -> str:
    """Return the available language that best fits a Discord locale, such as "pt-BR" or "es-419"."""
    return next((name for name in (locale.replace("-", "_"), locale.partition("-")[0]) if name in languages()), ENGLISH)


def native_name(language: str) -> str:
    """Return a language's name in that language, such as "Deutsch"."""
    name = Locale.parse(language).display_name or language
    return name[0].upper() + name[1:]


def current_locale() -> Locale:
    return _locale(_language.get())


def _(message: str, /, **values: object) -> str:
    """Translate a message and fill its `{placeholders}`. Integers are formatted for the language."""
    return _filled(catalogue(_language.get()).gettext(message), values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate a message in the plural form that suits `count`, which also fills `{count}`."""
    return _filled(catalogue(_language.get()).ngettext(singular, plural, count), {"count": count, **values})


def pgettext(context: str, message: str, /, **values: object) -> str:
    """Translate a message whose English could mean two things. Only translators see `context`."""
    return _filled(catalogue(_language.get()).pgettext(context, message), values)


class Message(str):
    """A string that is translated lazily, when `str` or an f-string shows it. It compares equal to its English."""

    _template: str
    _values: Mapping[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        with speaking(ENGLISH):
            message = super().__new__(cls, _filled(template, values))
        message._template, message._values = template, values
        return message

    def __str__(self) -> str:
        return _(self._template, **self._values)

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self._template,), dict(self._values)


def number(value: float, pattern: str = "#,##0") -> str:
    """Format a number for the current language. `pattern` is a CLDR number pattern, such as "0.0"."""
    return _number(value, pattern, _language.get())


def percentage(share: float, digits: int = 0) -> str:
    """Format a fraction as a percentage in the current language: 0.25 gives "25%"."""
    rounded = round(100 * share, digits or None)  # so that the cache hits; None is several times quicker than 0
    return _percentage(rounded, digits, _language.get())


def listed(items: Iterable[str]) -> str:
    """Join items in the current language, such as "a, b and c"."""
    return format_list([str(item) for item in items], locale=current_locale())


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    """Return a language's translations, compiled from its .po file on first use so that no build step is needed.

    One that would break a screen is logged and left out, so its English is shown.
    """
    if language == ENGLISH:
        return gettext.NullTranslations()
    translations, faults = _compile(catalogue_file(language))
    for fault in faults:
        log.warning(fault)
    return translations


def catalogue_file(language: str) -> Path:
    return CATALOGUES / f"{language}.po"


def catalogue_faults() -> Iterator[str]:
    """Describe each file and each entry of the catalogues that cannot be used."""
    for file in sorted(CATALOGUES.glob("*.po")):
        if file.stem in languages():
            yield from _compile(file)[1]
        else:
            yield f"{file} is not used, since {file.stem!r} is not the code of a language."


def _compile(file: Path) -> tuple[gettext.NullTranslations, list[str]]:
    """Return the usable translations in a .po file, and a description of each fault."""
    from babel.messages import mofile, pofile  # noqa: PLC0415 - slow to import, and English needs neither

    faults, compiled = [], BytesIO()
    try:
        entries = pofile.read_po(BytesIO(file.read_bytes().removeprefix(BOM_UTF8)), abort_invalid=True)
        for entry in [entry for entry in entries if entry.id and not entry.fuzzy]:
            english = _forms(entry.id)
            if fault := _fault(english, _forms(entry.string)):
                faults.append(f"{file}, line {entry.lineno}: the translation of {english[0]!r} {fault}. {IN_ENGLISH}")
                entries.delete(entry.id, entry.context)
        mofile.write_mo(compiled, entries)
        return gettext.GNUTranslations(BytesIO(compiled.getvalue())), faults
    except (pofile.PoFileError, OSError, ValueError, LookupError) as error:
        return gettext.NullTranslations(), [f"{file} cannot be read ({error}). {IN_ENGLISH}"]


def _fault(english: Sequence[str], translated: Sequence[str]) -> str | None:
    """Return what is wrong with a translation, or None. Each text has one form, or one for each plural."""
    places = {place for form in english for place in _places(form)}
    optional = {"{count}"} if len(english) > 1 else set()  # a form may say "one" in words
    longest = max(LONGEST_LABEL, MOST_GROWTH * max(map(len, english)))
    for form in filter(None, translated):
        try:
            found = _places(form)
        except ValueError:
            return "has a { or a } without its partner"
        if unknown := found - places:
            return f"has {min(unknown)}, which the English does not"
        if missing := places - optional - found:
            return f"lacks {min(missing)}"
        if form.isspace():
            return "is blank"
        if len(form) > longest:
            return f"is over {longest} characters long"
    return None


def _forms(text: str | Sequence[str] | None) -> Sequence[str]:
    return [text] if isinstance(text, str) else text or []


def _places(template: str) -> set[str]:
    """Return a template's placeholders as they are written. Raises ValueError if its braces do not pair up."""
    return {
        "{" + name + (f"!{conversion}" if conversion else "") + (f":{layout}" if layout else "") + "}"
        for _text, name, layout, conversion in Formatter().parse(template)
        if name is not None
    }


def _filled(template: str, values: Mapping[str, object]) -> str:
    if not values:
        return template
    return template.format_map({name: number(v) if type(v) is int else v for name, v in values.items()})


@lru_cache(maxsize=4096)
def _number(value: float, pattern: str, language: str) -> str:
    return format_decimal(value, pattern, _locale(language))


@lru_cache(maxsize=4096)
def _percentage(hundredths: float, digits: int, language: str) -> str:
    pattern = _locale(language).percent_formats[None].pattern
    return _number(hundredths / 100, pattern.replace("0", f"{0:.{digits}f}"), language)


@cache
def _locale(language: str) -> Locale:
    return Locale.parse("en_GB" if language == ENGLISH else language)  # the messages are British
