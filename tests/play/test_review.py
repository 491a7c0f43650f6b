"""The review, the record's message and the dice's proof, through the real bot."""

import json
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from bot.games.dice import fingerprint
from bot.games.rules import ROLL, STAY
from bot.tables.requests import Change
from bot.tables.table import Table
from bot.ui.features.review import screens
from bot.ui.features.review.controls import PLAYER_MENU
from bot.ui.kit.ids import Control, custom_id
from tests.screens.pseudo import PSEUDO, speaking_pseudo, unmarked
from tests.support import simulator
from tests.support.gathering import Gathering
from tests.support.seen import Text

pytestmark = pytest.mark.engines("sqlite")


async def reviewed(night):
    setup, reviews = (await night.last_table()).setup, night.services.reviews
    return (await reviews.study(await reviews.find(setup.id, setup.guild_id, setup.channel_id))).review


async def ask(night, person, control, *values):
    """Presses a control of the last game, whether or not its scorepad shows it."""
    identity = custom_id(control, (await night.last_table()).id)
    return night.answer(await simulator.send_click(person, night.scorepad().stored, identity, list(values) or None))


def points(chance):
    return abs(round(100 * chance))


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
@pytest.mark.engines("sqlite", "postgres")
async def test_the_review_has_the_game_its_chart_and_the_askers_costliest_decision(night):
    private, public = await night.press(night.ann, Control.REVIEW), await night.command(night.ann, "review")
    assert (private.private, public.private) == (True, False)
    game = await night.stored((await night.last_table()).id)
    ann, bob = (await reviewed(night)).players
    [mistake] = ann.mistakes
    assert (mistake.played, mistake.better, mistake.state.total, bob.accuracy) == (STAY, ROLL, 1, None)
    values = night.services.games["pigs"].strategy.values(mistake.state)
    for review in (private, public):
        summary, account = (Text.of("", [embed]) for embed in review.embeds)
        assert summary.about(night.services.games["pigs"].presenter.title).shows(50)
        assert f"<t:{game.entries[-1].at:.0f}:" in summary
        assert summary.about("Bob").shows(60, 1)
        assert account.names(night.names) == ["Ann"]
        assert account.shows(points(ann.luck), round(100 * values[STAY], 1), round(100 * values[ROLL], 1))
        assert Text(review.embeds[1].fields[0].name).numbers == [1]
        assert review.offers(Control.RETRY)
    [chart] = public.attachments
    assert Image.open(BytesIO(simulator.attached(night.env, chart))).format == "PNG"
    assert Text(chart.description).about("Ann").shows(points(ann.start))


@pytest.mark.usefixtures("blunder")
async def test_a_handful_of_decisions_is_marked_only_in_private(night):
    ann = (await reviewed(night)).players[0]
    private, public = await night.press(night.ann, Control.REVIEW), await night.command(night.ann, "review")
    marks = [points(ann.decisions), points(ann.others), max(points(ann.accuracy), 1), ann.choices]
    assert Text(private.embeds[1].description).numbers[1:] == marks
    assert Text(public.embeds[1].description).numbers == [points(ann.luck)]


@pytest.mark.usefixtures("blunder")
async def test_the_menu_shows_another_player_in_private_and_then_in_place(night):
    public = await night.command(night.cleo, "review")
    assert public.text.names(night.names) == ["Bob"]
    anns = await night.choose(night.cleo, PLAYER_MENU, "0", public)
    assert (anns.private, night.messages()[-1].text) == (True, public.text)
    assert not anns.offers(Control.RETRY)
    bobs = await night.choose(night.cleo, PLAYER_MENU, "1", anns)
    assert (bobs.id, bobs.attachments, bobs.embeds[0].image.url) == (
        anns.id,
        anns.attachments,
        anns.embeds[0].image.url,
    )
    assert [Text(seen.embeds[1].description).names(night.names) for seen in (anns, bobs)] == [["Ann"], ["Bob"]]
    assert (await ask(night, night.cleo, PLAYER_MENU, "2")).refused


@pytest.mark.usefixtures("blunder")
async def test_a_shared_review_is_in_the_shared_language_and_a_private_one_in_the_askers(night, monkeypatch):
    async def shared_language(_services, _reply):
        return PSEUDO

    monkeypatch.setattr(type(night.services), "shared_language", shared_language)
    with speaking_pseudo():
        public, private = await night.command(night.ann, "review"), await night.press(night.ann, Control.REVIEW)
    assert not unmarked(" ".join([public.text, *public.labels, public.attachments[0].description]))
    assert unmarked(private.text)
    assert len({simulator.attached(night.env, seen.attachments[0]) for seen in (public, private)}) == 2


@pytest.mark.engines("sqlite", "postgres")
async def test_a_timeout_is_not_a_decision(night):
    await night.begin(target=50)
    night.throws("dot+dot", "jowler+jowler")
    await night.press(night.ann, Control.ROLL)
    await night.wait(91)
    await night.press(night.bob, Control.ROLL)
    ann = (await reviewed(night)).players[0]
    assert (ann.accuracy, ann.choices) == (None, 0)
    assert points(ann.absence) > 0 > ann.absence
    assert (await night.command(night.ann, "review")).text.shows(points(ann.absence))


@pytest.mark.parametrize("game", ["pigs", "chickens"])
async def test_a_game_given_up_after_one_roll_says_who_left_and_on_what_chance(night, game):
    await night.begin(game)
    await night.press(night.ann, Control.ROLL)
    await night.confirm(night.ann, await night.command(night.ann, f"{game} leave"))
    review = await night.command(night.cleo, "review")
    assert review.text.about("Bob").about("Ann")
    assert review.text.about("Ann").about("chance").shows(points((await reviewed(night)).curve[-2][0]))


@pytest.mark.parametrize("game", ["pigs", "chickens"])
@pytest.mark.engines("sqlite", "postgres")
async def test_a_game_given_up_before_its_first_roll_has_a_review(night, game):
    await night.begin(game)
    await night.confirm(night.ann, await night.command(night.ann, f"{game} leave"))
    assert (await night.command(night.ann, "review")).attachments


async def test_two_people_of_one_name_are_told_apart(night):
    await night.quick_win(night.member("Sam"), second := night.member("Sam"))
    review = await night.press(second, Control.REVIEW)
    first_label, second_label = (option.label.partition(" · ")[2] for option in review.select(PLAYER_MENU).options)
    assert first_label != second_label
    assert [second_label in embed.description for embed in review.embeds] == [False, True]


@pytest.mark.engines("sqlite", "postgres")
async def test_accuracy_is_kept_with_the_result(night, monkeypatch):
    await night.begin()
    await night.finish()
    ann = (await reviewed(night)).players[0]
    monkeypatch.setattr(screens, "SETTLED_CHOICES", ann.choices)
    assert (await night.command(night.ann, "review")).text.shows(points(ann.accuracy), ann.choices)
    await night.restart()
    assert (await night.standing(night.ann)).accuracy == pytest.approx(ann.accuracy)
    assert (await night.command(night.ann, "stats")).text.shows(points(ann.accuracy))


async def test_a_party_has_its_places_for_a_review_and_a_record(night):
    party = Gathering(3).start().play_at_random()
    setup = replace(party.setup, guild_id=night.guild.id, channel_id=night.channel.id)
    before = Table(setup, party.table.players, length=len(party.entries) - 1)
    await night.services.store.games.create(Change(before, tuple(party.entries[:-1]), (0, 1, 2)))
    await night.services.store.games.append(before, Change(party.table._replace(setup=setup), (party.entries[-1],), ()))
    places = await night.command(night.cleo, "review")
    assert (places.private, places.attachments) == (False, [])
    for player, score in zip(party.table.seated, party.state.scores, strict=True):
        assert places.text.about(player.name).shows(score)
    asked = await simulator.send_click(night.cleo, places.stored, custom_id(Control.RECORD, setup.id))
    assert json.loads(simulator.attached(night.env, night.answer(asked).attachments[0]))["secret"] == setup.secret.hex()


async def test_the_dice_show_their_fingerprint_throughout_and_their_secret_only_at_the_end(night):
    await night.command(night.ann, "pigs start", target=50)
    secret = (await night.table()).setup.secret
    night.throws("jowler+jowler")
    for person, control in [(night.bob, Control.JOIN), (night.ann, Control.START), (night.ann, Control.ROLL)]:
        dice = await ask(night, night.cleo, Control.DICE)
        assert (dice.private, fingerprint(secret) in dice.text, secret.hex() in dice.text) == (True, True, False)
        for too_early in (Control.RECORD, Control.REVIEW):
            refusal = await ask(night, night.cleo, too_early)
            assert (refusal.refused, secret.hex() in refusal.text) == (True, False)
        await night.press(person, control)
    for control in (Control.DICE, Control.RECORD):
        proof = await ask(night, night.cleo, control)
        assert (proof.private, fingerprint(secret) in proof.text, secret.hex() in proof.text) == (True, True, True)


async def test_a_game_that_is_set_aside_keeps_its_secret_since_it_may_resume(night):
    await night.begin()
    table = await night.table()
    await night.services.store.games.set_aside(table.id, 0)
    dice = night.answer(
        await simulator.send_click(night.bob, night.scorepad().stored, custom_id(Control.DICE, table.id))
    )
    assert fingerprint(table.setup.secret) in dice.text
    assert table.setup.secret.hex() not in dice.text
