"""What players see of a restored backup, and of a damaged database."""

from pathlib import Path

import pytest

from bot.runtime.workers import no_progress
from bot.storage.engines.address import parse_address
from bot.storage.restoring import restore
from bot.storage.transfer import back_up, copy_database
from bot.ui.kit.ids import Control
from bot.ui.kit.reply import DATABASE_DAMAGED
from tests.support.database_faults import damaged

NOTE = "Restored: does not count"


async def win(night):
    night.throws("jowler+jowler")
    await night.press(night.ann, Control.ROLL)
    assert await night.winner() == "Ann"


@pytest.mark.parametrize("way", ["restore", "copy-db", "by hand"])
async def test_a_game_that_was_live_in_a_backup_says_so_and_gives_no_rating_or_win(night, database_url, way):
    await night.begin(target=50)
    await back_up(parse_address(database_url), Path("monday.db"), no_progress)
    if way == "restore":
        await restore(Path("monday.db"), parse_address("restored.db"), no_progress)
    elif way == "copy-db":
        await copy_database(parse_address("monday.db"), parse_address("restored.db"), no_progress)
    await night.restart(database_url="monday.db" if way == "by hand" else "restored.db")
    await night.everyone_throws()
    assert NOTE in night.scorepad().text
    await win(night)
    assert NOTE in night.scorepad().text
    assert await night.standing(night.ann) is None
    await night.quick_win(night.ann, night.bob)
    assert (await night.standing(night.ann)).wins == 1


async def test_a_change_of_database_costs_a_live_game_nothing(night, database_url):
    await night.begin(target=50)
    await copy_database(parse_address(database_url), parse_address("moved.db"), no_progress)
    await night.restart(database_url="moved.db")
    await win(night)
    assert NOTE not in night.scorepad().text
    assert (await night.standing(night.ann)).rating > 1500


@pytest.mark.logs_an_error
async def test_damage_is_called_damage(night, caplog):
    await night.begin()
    async with damaged(night.services.store.database):
        refusal = await night.press(night.ann, Control.ROLL)
    assert (refusal.private, refusal.text) == (True, str(DATABASE_DAMAGED))
    assert "latest backup" in caplog.text
