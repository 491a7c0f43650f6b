"""`/help`, the rules and the coach's hints."""

import re

import pytest

from bot.ui.features import all_features
from bot.ui.features.help.overview import help_screen
from bot.ui.kit.ids import Control
from bot.ui.kit.reply import Reply
from tests.support.seen import Text, arguments_of

pytestmark = pytest.mark.engines("sqlite")


async def test_help_names_the_commands_that_work_where_it_is_asked(night):
    games = night.services.games
    anywhere = {
        f"{command.group.name} {command.name}" if command.group else command.name: command.anywhere
        for feature in all_features()
        for command in feature.commands(games)
    }
    anywhere |= {group: False for group in ("settings", "standings") if any(group in name for name in anywhere)}
    in_a_server = set(re.findall("`/(.*?)`", (await night.command(night.bob, "help")).text))
    elsewhere = set(re.findall("`/(.*?)`", Text.of("", help_screen(games, direct=True).embeds)))
    assert {"daily", "puzzle", "pigs party"} <= in_a_server <= anywhere.keys()
    assert elsewhere == {name for name in in_a_server if anywhere[name]}


async def test_help_starts_each_game_in_one_tap(night):
    shown = await night.command(night.bob, "help")
    assert [arguments_of(button) for button in shown.each(Control.OPEN)] == [[key] for key in night.services.games]
    await night.press(night.bob, shown.each(Control.OPEN_AGAINST)[-1], shown)
    assert (night.scorepad().moves, night.scorepad().private) == ({Control.ROLL}, False)


async def test_a_lobby_shows_anyone_its_own_rules(night):
    await night.command(night.ann, "chickens start", target=3500, timer=45)
    card = await night.press(night.cleo, Control.RULES)
    assert card.private
    assert card.text.shows(3500, 45)
    assert card.text == (await night.command(night.cleo, "chickens rules")).text


async def test_a_hint_has_the_best_three_for_its_roll_and_replaces_the_last(night):
    await night.begin("chickens", coach=True)
    night.throws("1234445")
    await night.press(night.ann, Control.HINT)
    await night.press(night.ann, Control.ROLL)
    hint = await night.press(night.ann, Control.HINT)
    values = night.services.games["chickens"].strategy.values((await night.table()).state)
    assert "1 2 3 4 4 4 5" in hint.text
    assert re.findall(r"([\d.]+)%", hint.text) == [f"{100 * value:.1f}" for value in sorted(values.values())[:-4:-1]]
    assert [message.id for message in night.channel.history(viewer=night.ann)] == [night.scorepad().id, hint.id]


async def test_a_hint_that_came_late_does_not_take_the_scorepad_with_it(night, monkeypatch):
    await night.begin(coach=True)
    tell = Reply.tell

    async def tell_late(reply, screen):
        await reply.defer()
        await tell(reply, screen)

    monkeypatch.setattr(Reply, "tell", tell_late)
    for _ in range(2):
        await night.press(night.ann, Control.HINT)
    assert not [request for request in night.env.http_requests if request.method == "DELETE"]
