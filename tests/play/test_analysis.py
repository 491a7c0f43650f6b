"""Win chances, the coach and the review."""

from contextlib import closing
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from bot.games.rules import ROLL, STAY, Verb
from bot.strategy.cache import SolutionCache
from bot.tables.requests import Play
from bot.ui.game_kind import STILL_SOLVING
from bot.ui.kit.ids import Control
from tests.support.night import Night, refusal_of
from tests.support.seen import Text
from tests.support.simulator import attached


@pytest.mark.parametrize("game", ["pigs", "chickens"])
async def test_two_players_see_exact_chances_that_hold_for_the_turn(night, game):
    await night.begin(game)
    before = await night.update()
    assert before.exact
    assert await night.pad_tells_it_from(exact=False)
    assert sum(before.chances) == pytest.approx(1)
    for name, chance in zip(["Ann", "Bob"], before.chances, strict=True):
        assert night.pad().text.about(name).shows(round(100 * chance))
    night.throws("snouter+snouter" if game == "pigs" else "1112346")
    await night.press(night.ann, Control.ROLL)
    assert (await night.update()).chances == before.chances
    pad = await night.press(night.ann, Control.STAY)
    after = (await night.update()).chances[0]
    assert after > before.chances[0] - 0.05
    assert pad.text.about("Ann").shows(round(100 * after))


@pytest.mark.parametrize(("game", "guests", "options"), [("pigs", 2, {}), ("chickens", 1, {"target": 20_000})])
async def test_everything_else_is_called_an_estimate(night, game, guests, options):
    await night.begin(game, [night.bob, night.cleo][:guests], **options)
    assert not (await night.update()).exact
    assert await night.pad_tells_it_from(exact=True)


async def test_a_game_does_not_wait_for_a_table_that_is_not_solved(settings, tmp_path):
    with closing(SolutionCache(tmp_path / "empty", build=False)) as tables:
        async with Night(settings, tables).running() as night:
            await night.command(night.ann, "chickens start", target=1500, coach=True)
            await night.add_computer(night.ann, "perfect")
            await night.press(night.ann, Control.START)
            assert (await night.update()).chances is None
            assert await night.pad_tells_it_from(chances=(0.5, 0.5))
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
    assert await night.pad_tells_it_from(setup=replace(setup, options=replace(setup.options, coach=False)))
    standing = await night.standing(night.ann)
    assert (standing.rating, standing.wins, standing.games) == (None, 1, 1)
    assert set((await night.command(night.ann, "leaderboard")).text.about("Ann").numbers) == {1}


async def reviewed(night):
    return await night.services.reviews.of(await night.stored((await night.last_table()).id))


@pytest.fixture
async def blunder(night):
    """Ann stays on 1, and Bob wins with his first throw."""
    await night.begin(target=50)
    night.throws("dot+dot", "jowler+jowler")
    for person, control in [(night.ann, Control.ROLL), (night.ann, Control.STAY), (night.bob, Control.ROLL)]:
        await night.press(person, control)


async def test_with_nothing_to_review_the_command_points_to_the_history(night):
    refusal = await night.command(night.ann, "review")
    assert refusal.refused
    assert "/history" in refusal.text


@pytest.mark.usefixtures("blunder")
async def test_the_review_names_mistakes_and_draws_a_chart(night):
    private, public = await night.press(night.ann, Control.REVIEW), await night.command(night.ann, "review")
    assert (private.private, public.private, private.text) == (True, False, public.text)
    assert (await night.press(night.cleo, Control.REVIEW)).attachments
    ann, bob = (await reviewed(night)).players
    [mistake] = ann.mistakes
    assert (mistake.played, mistake.better, mistake.state.total, bob.accuracy) == (STAY, ROLL, 1, None)
    assert public.text.shows(round(100 * mistake.cost, 1))
    assert public.text.about("Bob").shows(60, 1)
    [chart] = public.attachments
    assert Image.open(BytesIO(attached(night.env, chart))).format == "PNG"
    assert Text(chart.description).about("Ann").shows(round(100 * ann.start))


@pytest.mark.usefixtures("blunder")
async def test_the_review_splits_the_result(night):
    text = (await night.command(night.ann, "review")).text
    ann, bob = (await reviewed(night)).players
    edges = [round(100 * (bob.luck - ann.luck)), round(100 * (bob.decisions - ann.decisions))]
    assert text.about("Bob").shows(*edges)
    for player, result in [(ann, 0), (bob, 100)]:
        own = [round(100 * part, 1) for part in (player.start, player.luck, player.decisions)]
        assert text.shows(*(abs(round(part, 1)) for part in [*own, result - sum(own)]))


async def test_a_timeout_is_not_a_decision(night):
    await night.begin(target=50)
    night.throws("dot+dot", "jowler+jowler")
    await night.press(night.ann, Control.ROLL)
    await night.wait(91)
    await night.press(night.bob, Control.ROLL)
    ann = (await reviewed(night)).players[0]
    assert (ann.accuracy, ann.choices) == (None, 0)
    assert ann.absence < 0
    assert (await night.command(night.ann, "review")).text.shows(round(-100 * ann.absence, 1))


@pytest.mark.parametrize("game", ["pigs", "chickens"])
async def test_a_game_given_up_before_its_first_roll_has_a_review(night, game):
    await night.begin(game)
    await night.confirm(night.ann, await night.command(night.ann, f"{game} leave"))
    assert (await night.command(night.ann, "review")).attachments


async def test_accuracy_is_kept_with_the_result(night):
    await night.begin()
    await night.finish()
    accuracy = (await reviewed(night)).players[0].accuracy
    assert (await night.command(night.ann, "review")).text.shows(round(100 * accuracy))
    await night.restart()
    assert (await night.standing(night.ann)).accuracy == pytest.approx(accuracy)
    assert (await night.command(night.ann, "stats")).text.shows(round(100 * accuracy))
