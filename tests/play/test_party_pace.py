"""A party keeps within the limits that a channel's messages share."""

import asyncio

import pytest

from bot.ui.kit.ids import Control
from bot.ui.kit.reply import PATIENCE
from bot.ui.publishing.cards import ALLOWANCE, MOST_FOLLOWED
from tests.play.test_party import MY_SCORE, REST, STAY, begin, private, state, throw
from tests.support import simulator
from tests.support.gathering import FIVE, ONE, PIG_OUT
from tests.support.traffic import requests_made

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def crowd(night):
    return [night.member(f"Guest {number}") for number in range(MOST_FOLLOWED + 2)]


async def test_a_crowd_costs_no_follow_up_and_no_edit_through_an_interaction(night):
    *guests, latecomer = crowd(night)
    await night.command(night.ann, "pigs party")
    with requests_made(night.env) as made:
        lobby = night.scorepad()
        async with simulator.at_once(night.env):
            for guest in guests:
                await night.click(guest, Control.JOIN, lobby)
        await night.wait(REST)
        assert night.scorepad().text.shows(len(guests) + 1)
        await night.press(night.ann, Control.START)
        await throw(night, FIVE)
        await night.press(latecomer, Control.JOIN)
        for _round in range(2):
            scorepad = night.scorepad()
            for guest in guests:
                assert (await night.press(guest, STAY)).text.shows(5)
            await throw(night, PIG_OUT, FIVE)
            assert "Too late" in (await night.press(night.ann, STAY, scorepad)).text
        assert (await night.press(night.ann, MY_SCORE)).private
    assert not [request for request in made if request.route == "webhooks"]


async def test_presses_share_redraws_within_five_edits_in_five_seconds_and_the_throw_is_on_time(night):
    guests = crowd(night)
    await begin(night, guests=guests, pace=4)
    night.throws(FIVE, ONE, ONE)
    await night.wait(4)
    with requests_made(night.env) as made:
        for guest in guests:
            await night.press(guest, STAY)
            await night.wait(0.4)
        assert night.scorepad().offers(STAY, 6)
    assert [request.route for request in made if request.method == "PATCH"] == ["channels"] * 2
    assert night.scorepad().text.about("Ann").count("Only")


async def test_private_scores_that_pile_up_send_the_scorepad_down_when_the_round_ends(night):
    guests = crowd(night)
    await begin(night, FIVE, guests=guests)
    first = night.scorepad().id
    for moves in (False, True):
        for guest in guests:
            await night.press(guest, STAY)
        await throw(night, ONE)
        assert night.scorepad().id == first
        await throw(night, PIG_OUT, FIVE)
        assert (night.scorepad().id != first) == moves


async def test_tidying_private_scores_keeps_to_its_allowance_and_every_press_is_answered(night):
    await begin(night, pace=30)
    with requests_made(night.env) as made:
        for _press in range(ALLOWANCE):
            for person in (night.ann, night.bob):
                assert (await night.press(person, MY_SCORE)).private
            await night.wait(2)
    assert sum(request.route == "webhooks" for request in made) == ALLOWANCE


async def test_late_presses_on_a_scorepad_that_has_moved_count_and_do_not_delete_it_again(night):
    guests = crowd(night)
    await begin(night, FIVE, guests=guests)
    old = night.scorepad()
    await night.command(night.ann, "pigs status")
    with requests_made(night.env) as made:
        for guest in guests:
            await night.press(guest, STAY, old)
    assert (await state(night)).scores == (0, *[5] * len(guests))
    assert {request.route for request in made} == {"interactions"}


async def test_a_private_score_that_is_gone_is_tried_once(night):
    await begin(night, FIVE)
    card = await night.press(night.bob, STAY)
    night.env.backend.delete_message(night.channel.id, card.id)
    with requests_made(night.env) as made:
        await throw(night, PIG_OUT, FIVE, PIG_OUT, FIVE)
        assert (await night.press(night.bob, STAY)).text.shows(10)
    assert sum(request.route == "webhooks" for request in made) == 1


async def test_a_slow_stay_is_confirmed_only_once_stored_and_without_a_follow_up(night, monkeypatch):
    await begin(night, FIVE)
    games, append = night.services.store.games, night.services.store.games.append

    async def slow_append(*arguments):
        await asyncio.sleep(PATIENCE + 1)
        return await append(*arguments)

    monkeypatch.setattr(games, "append", slow_append)
    with requests_made(night.env) as made:
        await night.click(night.bob, STAY)
        await night.wait(PATIENCE + 0.5)
        assert not any(private(night, night.bob))
        await night.wait(0.6)
    assert [score.shows(5, 5) for score in private(night, night.bob)] == [True]
    assert [request.method for request in made if request.route == "webhooks"] == ["PATCH"]
