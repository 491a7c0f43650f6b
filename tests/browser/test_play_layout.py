"""The screens of solo games, series and lists of tables on a phone, in every language."""

from dataclasses import replace

import pytest

from bot import words
from bot.tables.players import Level
from bot.tables.results import Update
from bot.tables.seating import AddComputer, Invite
from bot.tables.table import Invitation, Series
from bot.ui.features.play.table_list import PAGE_SIZE, Listed, Scope, table_list
from bot.ui.kit.ids import Control, split_id
from bot.ui.kit.screen import confirmation, message_link
from tests.browser import test_layout
from tests.browser.test_layout import (
    COMMAND_LINE,
    DEADLINE,
    GAMES,
    PRIVATE_LINE,
    aim,
    drawn,
    finished,
    in_every_language,
)
from tests.support.sitting import ANN, PEOPLE, Sitting

pytestmark = pytest.mark.asyncio(loop_scope="module")
camera = test_layout.camera


def in_a_series(table):
    return table._replace(setup=replace(table.setup, series=Series(1, (2, 1, 1))))


def screens(camera):
    for key, game in GAMES.items():
        challenge = (AddComputer(ANN, Level.PERFECT), Invite(PEOPLE[1], Invitation.CHALLENGE))
        yield "lobby", drawn(camera, Sitting(key, people=1).do(*challenge).table)
        yield "lobby", drawn(camera, in_a_series(Sitting(key, people=3, timer=86_400).table))
        for computers, timed, coach in ((1, True, True), (2, False, False), (2, True, False), (2, True, True)):
            solo = Sitting(key, people=1, computers=computers, coach=coach).script().table
            yield "scorepad", drawn(camera, solo._replace(setup=replace(solo.setup, timer_chosen=timed)))
        yield "final", drawn(camera, in_a_series(finished(key, 3)[0]))
        listed = Listed(Update(Sitting(key).script().table, DEADLINE, None, False, {}), game, message_link(1, 2, 3))
    yield "help", table_list([listed] * (PAGE_SIZE + 1), ANN, Scope.OWN, 0)


@in_every_language
async def test_each_fits_a_phone(camera, language):
    with words.speaking(language):
        names, subjects = zip(*screens(camera), strict=True)
        layouts = await camera.measure_each(subjects)
    heights = [
        (name, COMMAND_LINE + PRIVATE_LINE * (name == "help") + layout.height)
        for name, layout in zip(names, layouts, strict=True)
    ]
    assert not [(name, height) for name, height in heights if height > aim(name, language)]
    assert not [text for layout in layouts for text in layout.cut_off]


@in_every_language
async def test_naming_a_computers_keep_moves_no_button(camera, language):
    table = Sitting("chickens").script("roll 1111235", "stay:111").table
    duchess = table.players[0]._replace(user_id=None, name="The Duchess", level=Level.PERFECT)
    table = table._replace(players=(duchess, *table.players[1:]))
    with words.speaking(language):
        layouts = await camera.measure_each([drawn(camera, table._replace(smaller_keep=keep)) for keep in ("", "1115")])
    assert layouts[0].height == layouts[1].height


@in_every_language
async def test_confirm_is_clear_of_the_middle_of_give_up(camera, language):
    with words.speaking(language):
        scorepad = drawn(camera, Sitting(people=1, computers=1).script().table)
        before, after = await camera.measure_each([scorepad, confirmation("?", Control.CONFIRM_LEAVE, 1)])
    controls = [split_id(item.custom_id)[0] for item in sorted(scorepad.controls, key=lambda item: item.row)]
    give_up, confirm = before.controls[controls.index(Control.GIVE_UP)], after.controls[1]
    assert give_up.x + give_up.width / 2 < confirm.x
