"""A release brings a second version of Pigs, and may be rolled back."""

from unittest.mock import patch

import pytest

from bot.ui.kit.ids import Control
from tests.support.changed_rules import SecondStrategy, add_second_version


async def test_a_game_ends_and_is_reviewed_by_its_own_rules_and_the_rematch_gets_the_newest(night, monkeypatch):
    await night.begin(guests=[], computers=1, target=50, coach=True)
    add_second_version(monkeypatch)
    with patch.object(SecondStrategy, "fetch") as asked, patch.object(SecondStrategy, "choose", asked):
        await night.restart()
        await night.wait(1)
        await night.press(night.ann, Control.HINT)
        final = await night.finish()
        assert (await night.press(night.ann, Control.REVIEW, final)).attachments
    asked.assert_not_called()

    await night.press(night.ann, Control.REMATCH, final)
    rematch = await night.table()
    assert (rematch.rules.version, rematch.options.target, rematch.options.house) == (2, 200, set())


@pytest.mark.logs_an_error
async def test_a_game_that_a_rollback_set_aside_resumes_with_the_new_release(night, monkeypatch):
    with monkeypatch.context() as release:
        add_second_version(release)
        await night.restart()
        await night.begin()
        begun = await night.table()
    await night.restart()
    await night.wait(1)
    assert await night.table() is None

    add_second_version(monkeypatch)
    await night.restart()
    await night.wait(1)
    assert (await night.table()).state == begun.state
    await night.move()
    assert (await night.table()).throws == 1
