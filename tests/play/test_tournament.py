"""Tournaments through the real bot: the card, the matches and the podium."""

import pytest

from bot.storage.tournaments import ARCHIVE_SECONDS
from bot.tables.formats.match import READY_SECONDS
from bot.tables.table import Phase
from bot.tables.tournament import PAUSE_SECONDS, Decision, Stage
from bot.ui.features.tournament.controls import TournamentControl as Button
from bot.ui.kit.ids import Control
from tests.support import simulator
from tests.support.knockout import Knockout


@pytest.fixture
def cup(night):
    return Knockout(night)


def pinged(night, channel):
    """Whom each message that the bot posted in a channel notified."""
    posts = (r for r in night.env.http_requests if (r.method, r.path) == ("POST", f"/channels/{channel.id}/messages"))
    return [sorted(simulator.notified(post.json)) for post in posts]


@pytest.mark.parametrize(("game", "entrants", "target"), [("pigs", 5, 50), ("chickens", 3, 500)])
async def test_a_whole_tournament_ends_on_one_podium(night, cup, game, entrants, target):
    await cup.begin(entrants, game, target=target)
    state = await cup.play_out()
    assert (state.stage, len(cup.threads)) == (Stage.FINISHED, entrants - 1)
    assert cup.card.text.mentions == [f"<@{state.champion.user_id}>"]
    assert pinged(night, night.channel)[-1] == [state.champion.user_id]
    assert cup.card.attachments
    assert not any(thread.name.count("Pig") for thread in cup.threads)
    assert all([(await night.last_table(thread)).rated for thread in cup.threads])
