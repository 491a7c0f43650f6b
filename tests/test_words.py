"""Translating a message, with a small Russian catalogue: three plural forms, and numbers unlike English ones."""

import asyncio
import copy
import pickle

import pytest

from bot import words
from bot.words import ENGLISH, Message, _, current_language, current_locale, ngettext, number, pgettext, speaking

RUSSIAN = r"""
msgid ""
msgstr ""
"Content-Type: text/plain; charset=utf-8\n"
"Language: ru\n"
"Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\n"

msgid "Game"
msgstr "Игра"

msgctxt "verb"
msgid "Game"
msgstr "Играть"

msgid "{name} has {points}"
msgstr "{points} для {name}"

msgid "{count} game"
msgid_plural "{count} games"
msgstr[0] "{count} партия"
msgstr[1] "{count} партии"
msgstr[2] "{count} партий"

#, fuzzy
msgid "Guess"
msgstr "Догадка"
"""


@pytest.fixture(autouse=True)
def russian(monkeypatch, tmp_path):
    (tmp_path / "ru.po").write_text(RUSSIAN, encoding="utf-8")
    monkeypatch.setattr(words, "CATALOGUES", tmp_path)
    monkeypatch.setattr(words, "catalogue", words.catalogue.__wrapped__)  # so that the real one's cache never holds it


def test_a_translation_may_reorder_its_places_and_whole_numbers_follow_the_language():
    assert _("{name} has {points}", name="Ann", points=12_500) == "Ann has 12,500"
    with speaking("ru"):
        assert _("{name} has {points}", name="Ann", points=12_500) == "12\u00a0500 для Ann"


def test_a_value_stays_text():
    assert _("{name} has {points}", name="{points}", points="2026") == "{points} has 2026"


@pytest.mark.parametrize(
    ("count", "english", "translated"),
    [(0, "games", "партий"), (1, "game", "партия"), (2, "games", "партии"), (11, "games", "партий"),
     (21, "games", "партия")],
)  # fmt: skip
def test_a_plural_takes_the_form_that_its_language_needs(count, english, translated):
    assert ngettext("{count} game", "{count} games", count) == f"{count} {english}"
    with speaking("ru"):
        assert ngettext("{count} game", "{count} games", count) == f"{count} {translated}"


def test_a_context_tells_two_meanings_apart():
    assert pgettext("verb", "Game") == "Game"
    with speaking("ru"):
        assert (_("Game"), pgettext("verb", "Game")) == ("Игра", "Играть")


def test_a_missing_or_fuzzy_translation_falls_back_to_english():
    with speaking("ru"):
        assert (_("Unheard of"), _("Guess")) == ("Unheard of", "Guess")


@pytest.mark.parametrize(("language", "written"), [("en", "1,234.5"), ("de", "1.234,5"), ("ru", "1\u00a0234,5")])
def test_a_number_is_written_as_its_language_writes_it(language, written):
    with speaking(language):
        assert (number(1234.5, "#,##0.0"), current_locale().language) == (written, language)


def test_a_message_is_translated_when_shown_and_not_when_made():
    with speaking("ru"):
        message = Message("{name} has {points}", name=Message("Game"), points=1000)
        assert str(message) == f"{message}" == "1\u00a0000 для Игра"
        assert f"{Message('Game'):>6}" == "  Игра"
    assert message == str(message) == "Game has 1,000"


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda message: pickle.loads(pickle.dumps(message))])
def test_a_copy_of_a_message_is_still_translated(duplicate):
    message = duplicate(Message("{name} has {points}", name="{Ann}", points=5))
    with speaking("ru"):
        assert str(message) == "5 для {Ann}"


def test_an_exception_shows_its_message_in_the_language_of_whoever_reads_it():
    error = ValueError(Message("Game"))
    with speaking("ru"):
        assert str(error) == "Игра"


def test_the_earlier_language_comes_back_even_after_an_error():
    with pytest.raises(ZeroDivisionError), speaking("ru"):
        _("{name} has {points}", name="Ann", points=1 // 0)
    assert current_language() == ENGLISH


async def test_tasks_that_take_turns_each_keep_their_language():
    both = asyncio.Barrier(2)

    async def say(language):
        with speaking(language):
            await both.wait()
            said = _("Game"), await asyncio.to_thread(_, "Game")
            await both.wait()
            return said

    assert await asyncio.gather(say("ru"), say(ENGLISH)) == [("Игра", "Игра"), ("Game", "Game")]
    assert current_language() == ENGLISH
