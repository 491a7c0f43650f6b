"""Any list of people fits a limit, and those who do not fit are counted."""

import pytest

from bot.ui.kit.text import fitted
from bot.words import languages, speaking

NAMES = ["Ann", "Bob", "Cat", "Dev", "Eve"]


def test_a_list_that_fits_is_whole():
    assert fitted(NAMES) == "Ann, Bob, Cat, Dev and Eve"
    assert fitted([]) == ""


def test_the_rest_are_counted():
    assert fitted(NAMES, 20) == "Ann, Bob and 3 more"
    assert fitted(NAMES, most=1) == "Ann and 4 more"
    assert fitted(NAMES, most=2, join="\n".join) == "Ann\nBob\n3 more"


@pytest.mark.parametrize("language", languages())
def test_nobody_is_dropped_at_any_limit(language):
    people = ["<" + "x" * (number % 40) + ">" for number in range(300)]
    with speaking(language):
        for limit in range(20, 2000, 37):
            text = fitted(people, limit)
            assert len(text) <= limit
            assert str(300 - text.count("<")) in text
