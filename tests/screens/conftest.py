"""The contract suite. To add a screen, draw it in a test of this folder and pass it to `contract.check`.

A test that takes `game` runs for every game, and one that takes `language` runs in every language.
`scenes` has tables, names and pictures to draw with.
"""

import pytest

from bot import words
from tests.play.conftest import night, settings, tables  # noqa: F401 - fixtures
from tests.screens.pseudo import PSEUDO, speaking_pseudo
from tests.screens.scenes import GAMES

LANGUAGES = [words.ENGLISH, PSEUDO, *sorted(path.stem for path in words.CATALOGUES.glob("*.po"))]


@pytest.fixture(params=LANGUAGES)
def language(request):
    with speaking_pseudo() if request.param == PSEUDO else words.speaking(request.param):
        yield request.param


@pytest.fixture(params=GAMES)
def game(request):
    return GAMES[request.param]
