"""`/help`, the rules and the coach's hints."""

import re

import pytest

from bot import __version__
from bot.services.retention import KEEP_DAYS, SCRUB_MINUTES
from bot.ui.features import all_features
from bot.ui.features.help.command_list import full_name
from bot.ui.features.help.controls import HelpControl as Help
from bot.ui.kit import limits
from bot.ui.kit.ids import Control, custom_id
from bot.ui.kit.reply import Reply
from tests.support import simulator
from tests.support.seen import arguments_of

pytestmark = pytest.mark.engines("sqlite")


EMOJI = r"<:\w+:\d+>"


async def listed_commands(night, person, help_card):
    """What follows each command's name, over all the pages of the list."""
    page, listed = await night.press(person, Help.COMMANDS, help_card), {}
    for option in page.select(Help.COMMAND_GROUP).options:
        page = await night.choose(person, Help.COMMAND_GROUP, option.value, page)
        listed |= re.findall("^`/(.*?)` (.+)$", page.text, re.MULTILINE)
    return listed


async def test_help_describes_every_command_that_works_where_it_is_asked(night, monkeypatch):
    monkeypatch.setattr(limits, "COMMANDS", 100)
    commands = [command for feature in all_features() for command in feature.commands(night.services.games)]
    here, there = await night.command(night.ann, "help"), night.answer(await night.ann.user.slash("help"))
    in_a_server = await listed_commands(night, night.ann, here)
    assert in_a_server == {full_name(command): str(command.description) for command in commands}
    assert in_a_server.keys() == set(night.ann.available_commands(night.channel))
    elsewhere = await listed_commands(night, night.ann.user, there)
    assert elsewhere.keys() == {full_name(command) for command in commands if command.anywhere}
    assert {"daily", "pigs party"} <= set(re.findall("`/(.*?)`", here.text))
    assert re.findall("`/(.*?)`", there.text) == ["daily"]
    assert __version__ in here.text


async def test_help_leads_to_what_is_kept_and_to_the_hosts_own_policy(night, monkeypatch):
    card, application = await night.command(night.bob, "help"), night.env.bot.application
    for url in (None, "https://example.com/privacy"):
        monkeypatch.setattr(application, "privacy_policy_url", url)
        note = await night.press(night.bob, Help.PRIVACY, card)
        assert [button.url for button in note.buttons] == ([url] if url else [])
        assert note.private
        assert note.text.shows(KEEP_DAYS, SCRUB_MINUTES, night.services.settings.backup_days)


async def test_the_rules_have_pictures_and_scores_with_odds_and_house_rules_a_tap_away(night):
    card, pigs = await night.command(night.ann, "pigs rules"), night.services.games["pigs"]
    assert len(set(re.findall(EMOJI, card.text))) == 8
    assert card.text.shows(15, 60)
    odds = await night.press(night.ann, Help.RULES_DETAILS, card)
    assert odds.text.shows(15, 60, 21.0)
    assert str(pigs.presenter.odds_note) in odds.text
    [piggyback] = pigs.rules.house_rules
    assert str(piggyback.description) in (await night.press(night.ann, Help.HOUSE_RULES, card)).text
    await night.command(night.ann, "chickens start", hot_dice=True)
    card = await night.command(night.bob, "chickens rules")
    rules = {rule.key: rule for rule in (await night.table()).rules.house_rules}
    assert card.text.shows(1000)
    odds, farkle = [await night.press(night.bob, button, card) for button in card.each(Help.RULES_DETAILS)]
    assert odds.text.shows(66.7)
    assert "Farkle" in farkle.text
    house = (await night.press(night.bob, Help.HOUSE_RULES, card)).text
    assert str(rules["hot_dice"].description) in house
    assert str(rules["final_round"].otherwise) in house


async def test_the_rules_of_a_party_can_be_read_without_opening_one(night):
    await night.command(night.ann, "settings pigs", target=200)
    card = await night.press(night.bob, Help.KIND_RULES, await night.command(night.bob, "pigs rules"))
    assert card.embeds[0].title == night.services.games["party"].heading
    assert card.text.shows(200, 2, 100)
    assert len(set(re.findall(EMOJI, (await night.press(night.bob, Help.RULES_DETAILS, card)).text))) == 7
    assert not night.messages()
    assert not night.answer(await night.bob.user.slash("pigs rules")).each(Help.KIND_RULES)


async def test_a_button_for_rules_that_do_not_exist_is_refused(night):
    card = await night.command(night.bob, "pigs rules")
    for parts in ((Help.KIND_RULES, "chess"), (Help.RULES_DETAILS, "pigs", 0, 9), (Help.HOUSE_RULES, "pigs", 1)):
        assert night.answer(await simulator.send_click(night.bob, card.stored, custom_id(*parts))).refused


async def test_help_starts_each_game_in_one_tap(night):
    shown = await night.command(night.bob, "help")
    assert [arguments_of(button) for button in shown.each(Control.OPEN)] == [[key] for key in night.services.games]
    await night.press(night.bob, shown.each(Control.OPEN_AGAINST)[-1], shown)
    assert (night.scorepad().moves, night.scorepad().private) == ({Control.ROLL}, False)


async def test_a_lobby_shows_anyone_its_own_rules(night):
    await night.command(night.ann, "chickens start", target=3500, timer=45)
    card = await night.press(night.cleo, Control.RULES)
    assert card.private
    assert card.text.shows(3500)
    assert (await night.press(night.cleo, Help.HOUSE_RULES, card)).text.shows(45)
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


@pytest.mark.parametrize("throw", ["dot+dot", "dot+plain", "jowler+jowler"], ids=["score", "next turn", "final"])
async def test_a_hint_goes_once_its_decision_is_made(night, throw):
    await night.begin(coach=True, target=50)
    await night.press(night.ann, Control.HINT)
    assert len(night.channel.history(viewer=night.ann)) == 2
    night.throws(throw)
    await night.press(night.ann, Control.ROLL)
    assert [message.id for message in night.channel.history(viewer=night.ann)] == [night.scorepad().id]
