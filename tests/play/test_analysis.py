"""Win chances, the coach and the review."""

import re
from contextlib import closing
from io import BytesIO

import pytest
from PIL import Image

from bot.strategy.cache import SolutionCache
from tests.support.night import Night
from tests.support.simulator import attached


@pytest.mark.parametrize("game", ["pigs", "chickens"])
async def test_two_players_see_exact_chances_that_hold_for_the_turn(night, game):
    await night.begin(game)
    chances = re.findall(r"· (\d+)%", night.pad().text)
    assert "exact win chance" in night.pad().text
    assert sum(map(int, chances)) == 100
    night.throws("snouter+snouter" if game == "pigs" else "1112346")
    assert re.findall(r"· (\d+)%", (await night.press(night.ann, "Roll")).text) == chances
    assert int(re.search(r"Ann · (\d+)%", (await night.press(night.ann, "Stay")).text)[1]) > int(chances[0]) - 5


@pytest.mark.parametrize(("game", "guests", "options"), [("pigs", 2, {}), ("chickens", 1, {"target": 20_000})])
async def test_everything_else_is_called_an_estimate(night, game, guests, options):
    await night.begin(game, [night.bob, night.cleo][:guests], **options)
    assert "estimated win chance" in night.pad().text


async def test_a_game_does_not_wait_for_a_table_that_is_not_solved(settings, tmp_path):
    with closing(SolutionCache(tmp_path / "empty", build=False)) as tables:
        async with Night(settings, tables).running() as night:
            await night.command(night.ann, "chickens start", target=1500, coach=True)
            await night.choose(night.ann, "Add a computer", "perfect")
            assert "win chance" not in (await night.press(night.ann, "Start")).text
            assert "still solving" in (await night.press(night.ann, "Hint")).text
            assert "wins!" in (await night.finish()).content
            assert "still solving" in (await night.press(night.ann, "Review")).text


async def test_the_coach_privately_ranks_the_options_of_the_player_in_turn(night):
    await night.begin(coach=True)
    night.throws("snouter+snouter")
    await night.press(night.ann, "Roll")
    hint = await night.press(night.ann, "Hint")
    assert hint.private
    assert re.search(r"\d\d\.\d%` Staying ⭐\n` \d\d\.\d%` Rolling\nExact", hint.text)
    assert "not your turn" in (await night.press(night.bob, "Hint")).text


async def test_a_coached_game_is_unrated(night):
    final = await night.quick_win(night.ann, night.bob, coach=True)
    assert "Coached, unrated" in final.text
    assert "**Ann** unrated · won 1 of 1" in (await night.command(night.ann, "leaderboard")).text


async def test_the_review_names_mistakes_splits_the_result_and_draws_a_chart(night):
    assert "No game has been finished" in (await night.command(night.ann, "review")).text
    await night.begin(target=50)
    night.throws("dot+dot", "jowler+jowler")
    for person, label in [(night.ann, "Roll"), (night.ann, "Stay"), (night.bob, "Roll")]:
        await night.press(person, label)
    private, public = await night.press(night.cleo, "Review"), await night.command(night.ann, "review")
    assert (private.private, public.private, private.text) == (True, False, public.text)
    assert re.search(r"Stayed on 1 at 0–0; rolling was worth \d+\.\d points of win chance more", public.text)
    assert re.search(
        r"\*\*Bob\*\* won 60–1.\n🎲 The dice favoured \*\*Bob\*\* by .*\n🧠 Decisions favoured \*\*Bob", public.text
    )
    assert "**Bob** 🏆 · no decisions to judge" in public.text
    splits = [re.findall(r"−?\d+\.\d", line) for line in public.text.splitlines() if line.startswith("Start")]
    assert [sum(float(n.replace("−", "-")) for n in split) for split in splits] == pytest.approx([0, 100])
    [chart] = public.attachments
    assert Image.open(BytesIO(attached(night.env, chart))).format == "PNG"
    assert "Ann began at" in chart.description


async def test_a_timeout_is_not_a_decision(night):
    await night.begin(target=50)
    night.throws("dot+dot", "jowler+jowler")
    await night.press(night.ann, "Roll")
    await night.wait(91)
    await night.press(night.bob, "Roll")
    review = await night.command(night.ann, "review")
    assert "**Ann** · no decisions to judge" in review.text
    assert "timeouts or leaving −" in review.text


@pytest.mark.parametrize("game", ["pigs", "chickens"])
async def test_a_game_given_up_before_its_first_roll_has_a_review(night, game):
    await night.begin(game)
    await night.press(night.ann, "Confirm", await night.command(night.ann, f"{game} leave"))
    assert (await night.command(night.ann, "review")).attachments


async def test_accuracy_is_kept_with_the_result(night):
    await night.begin()
    await night.finish()
    accuracy = re.search(r"\*\*Ann\*\*.* accuracy \*\*(\S+%)", (await night.command(night.ann, "review")).text)[1]
    await night.restart()
    assert f"**Accuracy** {accuracy}" in (await night.command(night.ann, "stats")).text
