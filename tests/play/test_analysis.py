"""Win chances and the coach."""

from contextlib import closing
from dataclasses import replace

import pytest

from bot.games.rules import ROLL, STAY, Verb
from bot.strategy.cache import SolutionCache
from bot.tables.requests import Play
from bot.ui.kit.ids import Control
from bot.ui.presenters.game_kind import STILL_SOLVING
from tests.support.night import Night, refusal_of


@pytest.mark.parametrize("game", ["pigs", "chickens"])
async def test_two_players_see_exact_chances_that_follow_every_throw(night, game):
    await night.begin(game)
    before = await night.update()
    assert before.exact
    assert await night.scorepad_tells_it_from(exact=False)
    assert sum(before.chances) == pytest.approx(1)
    for name, chance in zip(["Ann", "Bob"], before.chances, strict=True):
        assert night.scorepad().text.about(name).shows(round(100 * chance))
    night.throws("snouter+snouter" if game == "pigs" else "1112346")
    await night.press(night.ann, Control.ROLL)
    thrown = (await night.update()).chances
    assert thrown[0] > before.chances[0]
    assert night.scorepad().text.about("Ann").shows(round(100 * thrown[0]))
    if game == "chickens":  # or they would give away the best keep
        await night.keep(night.ann, "1")
        assert (await night.update()).chances == thrown
        await night.keep(night.ann, "111")
    scorepad = await night.press(night.ann, Control.STAY)
    after = (await night.update()).chances[0]
    assert after > before.chances[0] - 0.05
    assert scorepad.text.about("Ann").shows(round(100 * after))


@pytest.mark.parametrize(("game", "guests", "options"), [("pigs", 2, {}), ("chickens", 1, {"target": 20_000})])
async def test_everything_else_is_called_an_estimate(night, game, guests, options):
    await night.begin(game, [night.bob, night.cleo][:guests], **options)
    assert not (await night.update()).exact
    assert await night.scorepad_tells_it_from(exact=True)


async def test_a_game_does_not_wait_for_a_table_that_is_not_solved(settings, tmp_path):
    with closing(SolutionCache(tmp_path / "empty", build=False)) as tables:
        async with Night(settings, tables).running() as night:
            await night.command(night.ann, "chickens start", target=1500, coach=True)
            await night.add_computer(night.ann, "perfect")
            await night.press(night.ann, Control.START)
            assert (await night.update()).chances is None
            assert await night.scorepad_tells_it_from(chances=(0.5, 0.5))
            assert (await night.press(night.ann, Control.HINT)).text == str(STILL_SOLVING)
            await night.finish()
            assert await night.winner()
            assert (await night.press(night.ann, Control.REVIEW)).text == str(STILL_SOLVING)


async def test_the_coach_privately_ranks_the_options_of_the_player_in_turn(night):
    await night.begin(coach=True)
    night.throws("snouter+snouter")
    await night.press(night.ann, Control.ROLL)
    hint = await night.press(night.ann, Control.HINT)
    assert hint.private
    table = await night.table()
    values = night.services.games["pigs"].strategy.values(table.state)
    assert values[STAY] > values[ROLL]
    shown = hint.text.numbers
    assert shown.index(round(100 * values[STAY], 1)) < shown.index(round(100 * values[ROLL], 1))
    out_of_turn = refusal_of(table, Play(night.bob.id, table.version, Verb.ROLL))
    assert (await night.press(night.bob, Control.HINT)).text == out_of_turn


async def test_a_coached_game_is_unrated(night):
    await night.quick_win(night.ann, night.bob, coach=True)
    setup = (await night.last_table()).setup
    assert await night.scorepad_tells_it_from(setup=replace(setup, options=replace(setup.options, coach=False)))
    standing = await night.standing(night.ann)
    assert (standing.rating, standing.wins, standing.games) == (None, 1, 1)
    assert set((await night.command(night.ann, "leaderboard")).text.about("Ann").numbers) == {1}
