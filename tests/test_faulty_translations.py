"""A host's mistake in a .po file costs that message's translation, and is named."""

import shutil
from types import SimpleNamespace

import discord
import pytest
from babel.messages import pofile
from discord.app_commands import TranslationContextLocation as Location

from bot import catalog, words
from bot.__main__ import main
from bot.strategy.cache import SolutionCache
from bot.ui.connection.translator import Translator, command_faults, translatable
from bot.ui.features import all_features
from bot.words import _, catalogue_faults, ngettext, speaking

GAMES = catalog.games(SolutionCache(None, build=False))
HEADER = (
    'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\nPlural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n'
)
SOUND = 'msgid "Roll"\nmsgstr "Würfeln"\n\n'


@pytest.fixture
def german(tmp_path, monkeypatch):
    """The only catalogue, as a copy that a test may spoil."""
    file = shutil.copyfile(words.catalogue_file("de"), tmp_path / "de.po")
    monkeypatch.setattr(words, "CATALOGUES", tmp_path)
    caches = (words.catalogue, words.languages, words.nearest_language)
    for cache in caches:
        cache.cache_clear()
    yield file
    for cache in caches:
        cache.cache_clear()


def test_those_that_ship_have_no_fault():
    assert [*catalogue_faults(), *command_faults(GAMES)] == []


@pytest.mark.parametrize(
    ("translation", "fault"),
    [
        ("{nmae} gewinnt", "has {nmae}"),
        ("(name) gewinnt", "lacks {name}"),
        ("{name gewinnt", "without its partner"),
        ("{name} gewinnt {}", "has {}"),
        ("{name:d} gewinnt", "has {name:d}"),
        ("{name.title} gewinnt", "has {name.title}"),
        ("{name} gewinnt" + "!" * 70, "over 80 characters"),
    ],
)
def test_a_faulty_entry_is_shown_in_english_and_named(german, caplog, translation, fault):
    german.write_text(f'{HEADER}{SOUND}msgid "{{name}} wins"\nmsgstr "{translation}"\n', encoding="utf-8")
    with speaking("de"):
        assert (_("{name} wins", name="Ann"), _("Roll")) == ("Ann wins", "Würfeln")
    [named] = catalogue_faults()
    assert all(part in named for part in ("de.po, line 7", "'{name} wins'", fault))
    assert named in caplog.text


def test_every_plural_form_is_checked_and_one_may_spell_out_its_count(german):
    entry = 'msgid "{{count}} {0}"\nmsgid_plural "{{count}} {0}s"\nmsgstr[0] "eins"\nmsgstr[1] "{1} viele"\n\n'
    german.write_text(HEADER + entry.format("pig", "{count}") + entry.format("hen", "{cuont}"), encoding="utf-8-sig")
    with speaking("de"):
        assert [ngettext(f"{{count}} {name}", f"{{count}} {name}s", 2) for name in ("pig", "hen")] == [
            "2 viele",
            "2 hens",
        ]


@pytest.mark.parametrize(
    "content", [(HEADER + SOUND).encode("cp1252"), (HEADER + SOUND).encode("utf-16"), f"{HEADER}oops\n{SOUND}".encode()]
)
def test_a_file_that_cannot_be_read_is_named(german, content):
    german.write_bytes(content)
    with speaking("de"):
        assert _("Roll") == "Roll"
    assert "de.po cannot be read" in "".join(catalogue_faults())


def test_a_spare_copy_of_a_file_is_no_language(german):
    shutil.copyfile(german, german.with_stem("de - Copy"))
    assert words.languages() == ("en", "de")
    assert "de - Copy.po is not used" in "".join(catalogue_faults())


def translate_as(file, english, translation):
    with file.open("rb") as raw:
        entries = pofile.read_po(raw)
    entries[english].string = translation
    with file.open("wb") as raw:
        pofile.write_po(raw, entries)


@pytest.mark.parametrize(("location", "longest"), [(Location.command_description, 100), (Location.command_name, 32)])
@pytest.mark.parametrize("over", [0, 1])
async def test_a_commands_text_that_discord_would_refuse_stays_english(german, caplog, location, longest, over):
    commands = [command for feature in all_features() for command in feature.commands(GAMES)]
    [daily] = (command.description for command in commands if command.name == "daily" and not command.group)
    [menu, *_others] = (menu.name for feature in all_features() for menu in feature.user_menus(GAMES))
    text, translation = menu if location is Location.command_name else daily, "ä" * (longest + over)
    if text is menu:  # its {game} is filled in before it is measured
        translate_as(german, str(text._values["game"]), "ä")
        translate_as(german, text._template, translation[1:] + "{game}")
    else:
        translate_as(german, str(text), translation)
    sent = await Translator().translate(translatable(text), discord.Locale.german, SimpleNamespace(location=location))
    assert sent == (None if over else translation)
    for said in (caplog.text, "".join(command_faults(GAMES))):
        assert (f"de.po: the translation of {str(text)!r}" in said) == bool(over)


def test_the_doctor_names_them(german, capsys, monkeypatch):
    monkeypatch.setattr("bot.cli.doctor.start_logging", lambda *_: None)
    translate_as(german, "Cancel", "{Abbrechen}")
    assert main(["doctor", "--offline"]) == 0
    assert f"warn  translations: {german}, line" in capsys.readouterr().out
