import pytest

from tests.support.stored_games import Scribe


@pytest.fixture
def scribe(store):
    return Scribe(store)
