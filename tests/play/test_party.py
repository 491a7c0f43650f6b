"""Parties through the real bot."""

from unittest.mock import patch

import pytest

from bot.catalog import RULES
from bot.games.party import PARTY
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.tables import record
from bot.tables.formats.party import HOST_IDLE_SECONDS
from bot.tables.options import DEFAULT_PACE
from bot.tables.table import Phase
from bot.ui.features.help.controls import HelpControl
from bot.ui.kit.ids import Control
from bot.ui.publishing.cards import FOLLOW_SECONDS
from bot.ui.publishing.crowd import REST_SECONDS
from bot.ui.scorepad.party.parts import PartyControl
from tests.play.test_anywhere import in_a_server_without_the_bot
from tests.support import simulator
from tests.support.gathering import FIVE, ONE, PIG_OUT, SIXTY, TWENTY
from tests.support.seen import Text

STAY, MY_SCORE = PartyControl.STAY, PartyControl.MY_SCORE
REST = REST_SECONDS + 0.01


async def begin(night, *throws, guests=None, **options):
    await night.command(night.ann, "pigs party", **options)
    for guest in guests or (night.bob, night.cleo):
        await night.press(guest, Control.JOIN)
    await night.press(night.ann, Control.START)
    await throw(night, *throws)


async def throw(night, *outcomes):
    for outcome in outcomes:
        night.throws(*outcome.split())
        await night.wait(DEFAULT_PACE)


async def state(night):
    return (await night.last_table()).state


def private(night, person):
    return [Text(message.content) for message in night.channel.history(viewer=person) if message.flags.ephemeral]


async def test_a_whole_party_with_its_own_dice_has_one_winner_a_true_record_and_no_rating(night, monkeypatch):
    monkeypatch.setattr("bot.ui.publishing.cards.ALLOWANCE", 1000)  # this pace spends the real one
    guests = [night.bob, night.cleo, night.member("Dev")]
    await begin(night, guests=guests, target=50, pace=4)
    while night.scorepad().live:
        await night.wait(4)
        table = (await night.update()).table
        for seat, person in enumerate((night.ann, *guests)):
            if table.live and table.state.may_stay(seat) and table.state.total > 5 * seat:
                await night.press(person, STAY)
    winner, podium = await night.winner(), night.scorepad()
    await night.wait(REST)
    assert len(podium.text.mentions) == 1
    assert all(len(private(night, person)) <= 1 for person in night.people)
    stored = await night.stored(table.id)
    assert record.verify(record.export(stored.empty, stored.entries), RULES).state == table.state
    assert (await night.press(night.bob, Control.RECORD)).attachments

    standings, now = night.services.store.standings, night.env.now().timestamp()
    board = await standings.board(night.guild.id, PARTY, Period.ALL, Sort.WINS, 0, night.ann.id, now)
    assert sorted((row.wins, row.name == winner, row.rating) for row in board.page) == [
        *[(0, False, None)] * 3,
        (1, True, None),
    ]
    assert await night.standing(night.ann) is None
    for listing in (await night.press(night.bob, Control.REVIEW), await night.command(night.bob, "review")):
        assert listing.text.names(night.names)[0] == winner
        assert len(listing.text.names(night.names)) == 4
    assert (await night.command(night.bob, "history")).text.about(winner)

    await night.press(night.cleo, Control.REMATCH, podium)
    await night.press(night.bob, Control.REMATCH, podium)
    again = await night.table()
    assert (again.format, again.options, again.phase) == (table.format, table.options, Phase.LOBBY)
    assert await night.seated() == ["Cleo", "Bob"]


async def test_a_crowd_stays_at_once_in_few_commits_and_a_crash_loses_none(night):
    guests = [night.member(f"Guest {number}") for number in range(12)]
    await begin(night, FIVE, guests=guests)
    games, scorepad = night.services.store.games, night.scorepad()
    with patch.object(games, "append", wraps=games.append) as commit:
        async with simulator.at_once(night.env):
            for guest in guests:
                await night.click(guest, STAY, scorepad)
    assert commit.call_count <= 2
    assert all(private(night, guest)[0].shows(5) for guest in guests)
    await night.restart(down_for=600)
    await night.wait(DEFAULT_PACE - 1)
    assert ((await state(night)).scores, (await state(night)).round.throws) == ((0, *[5] * 12), (FIVE,))
    await throw(night, TWENTY)
    await night.press(night.ann, STAY)
    assert (await state(night)).scores[0] == 25


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
class TestOnOneEngine:
    async def test_only_the_host_or_a_moderator_starts_it(self, night):
        await night.command(night.bob, "pigs party")
        await night.press(night.cleo, Control.JOIN)
        rules = await night.press(night.cleo, Control.RULES)
        assert rules.text.shows(100, 100)
        assert (await night.press(night.cleo, HelpControl.HOUSE_RULES, rules)).text.shows(DEFAULT_PACE)
        assert (await night.press(night.cleo, Control.START)).refused
        await night.press(night.ann, Control.START)
        assert ((await night.table()).phase, await night.seated()) == (Phase.PLAYING, ["Bob", "Cleo"])

    async def test_any_guest_starts_it_once_the_host_has_been_idle_even_across_a_restart(self, night):
        await night.command(night.bob, "pigs party")
        await night.wait(HOST_IDLE_SECONDS - 10)
        await night.press(night.cleo, Control.JOIN)
        assert (await night.press(night.cleo, Control.START)).text.shows(10)
        await night.restart(down_for=10)
        assert (await night.press(night.member("Dev"), Control.START)).refused
        await night.press(night.cleo, Control.START)
        assert (await night.table()).phase is Phase.PLAYING

    async def test_an_organiser_opens_and_starts_it_without_playing(self, night):
        olga = night.member("Olga")
        lobby = await night.command(olga, "pigs party", play=False, target=50)
        assert (lobby.text.names(night.names), await night.seated()) == (["Olga"], [])
        for control in (Control.JOIN, Control.LEAVE, Control.JOIN):
            await night.press(night.bob, control)
        await night.press(night.cleo, Control.JOIN)
        assert (await night.press(night.bob, Control.START)).refused
        await night.restart()
        await night.press(olga, Control.START)
        await throw(night, FIVE)
        await night.press(night.bob, STAY)
        await throw(night, SIXTY)
        assert (await night.winner(), await night.seated()) == ("Cleo", ["Bob", "Cleo"])
        assert (await night.command(night.bob, "leaderboard", game=PARTY)).text.names(night.names) == ["Cleo", "Bob"]

    async def test_an_organiser_can_close_the_lobby_or_be_forgotten(self, night):
        await night.command(night.bob, "pigs party", play=False)
        await night.command(night.bob, "pigs stop")
        assert not await night.table()
        await night.command(night.bob, "pigs party", play=False)
        await night.press(night.cleo, Control.JOIN)
        await night.confirm(night.bob, await night.command(night.bob, "forget-me"))
        await night.wait(REST)
        assert Text(night.scorepad().content).names(night.names) == ["Cleo"]
        assert (await night.table()).host.name == "Cleo"

    async def test_a_running_party_leads_to_rules_and_leave_and_the_leaver_is_not_told_to_play_on(self, night):
        await begin(night, FIVE)
        assert "Latecomers" in (await night.press(night.member("Dev"), Control.RULES)).text
        await night.press(night.bob, MY_SCORE)
        question = await night.press(night.bob, Control.GIVE_UP)
        assert "can't join this game again" in question.content
        assert not (await state(night)).out
        await night.confirm(night.bob, question)
        await night.wait(REST)
        assert private(night, night.bob)[0] == "You are out of this game."
        assert "Just left" in night.scorepad().text.about("Bob")

    async def test_it_is_for_servers_and_only_its_opener_uses_up_a_table(self, night, monkeypatch):
        with simulator.rewriting_interactions(in_a_server_without_the_bot):
            assert (await night.command(night.ann, "pigs party")).refused
        monkeypatch.setattr("bot.ui.kit.limits.TABLES_PER_PERSON", 1)
        await begin(night)
        elsewhere = night.guild.create_text_channel("elsewhere")
        assert (await night.command(night.ann, "pigs start", elsewhere)).refused
        assert (await night.command(night.bob, "pigs start", elsewhere)).live

    async def test_one_in_its_own_thread_reports_its_winner_in_the_channel(self, night):
        await night.command(night.ann, "settings server", threads=True)
        notice = await night.command(night.ann, "pigs party", target=50)
        [thread] = night.channel.threads
        await night.press(night.bob, Control.JOIN, night.scorepad(thread))
        await night.press(night.ann, Control.START, night.scorepad(thread))
        await throw(night, FIVE)
        await night.press(night.ann, STAY, night.scorepad(thread))
        await throw(night, SIXTY)
        assert [seen.text.names(night.names) for seen in night.messages() if seen.id == notice.id] == [["Bob", "Ann"]]

    async def test_a_stay_on_an_earlier_screen_counts_until_the_round_ends(self, night):
        await begin(night, FIVE)
        earlier = night.scorepad()
        await throw(night, TWENTY)
        await night.press(night.bob, STAY, earlier)
        await throw(night, PIG_OUT, ONE)
        assert not private(night, night.cleo)
        await night.press(night.cleo, STAY, earlier)
        assert (await state(night)).scores == (0, 25, 0)
        [told] = private(night, night.cleo)
        assert "Too late" in told

    async def test_one_private_score_follows_the_party_however_often_its_owner_presses(self, night):
        await begin(night, FIVE)
        for control in (STAY, STAY, MY_SCORE, MY_SCORE):
            await night.press(night.bob, control)
        [score] = private(night, night.bob)
        assert score.shows(5, 5, 1, 3)
        await throw(night, TWENTY)
        await night.press(night.ann, STAY)
        await throw(night, PIG_OUT)
        await night.wait(FOLLOW_SECONDS)
        [score] = private(night, night.bob)
        assert score.shows(5, 2, 2, 3)
        await throw(night, SIXTY, SIXTY)
        await night.wait(FOLLOW_SECONDS)
        [score] = private(night, night.bob)
        assert (await night.winner(), score.numbers) == ("Ann", [125, 2, 3])
        assert not night.services.publisher.cards

    async def test_no_throw_is_made_before_the_last_has_been_on_screen_for_its_time(self, night):
        await begin(night)
        await night.wait(DEFAULT_PACE - 1)
        for count, delay in enumerate((1, 3 * DEFAULT_PACE), 1):
            night.throws(FIVE)
            with simulator.sluggish_discord(night.env, delay):
                await night.wait(1 + delay - 0.5)
                assert not night.scorepad().offers(STAY, 5 * count)
                await night.wait(0.5)
                assert night.scorepad().offers(STAY, 5 * count)
            await night.wait(DEFAULT_PACE - 1)
            assert (await night.table()).throws == count

    async def test_a_latecomer_a_tie_break_and_a_buried_scorepad(self, night):
        await begin(night, FIVE, guests=[night.bob], target=50)
        assert (await night.press(night.cleo, STAY)).refused
        await night.press(night.cleo, Control.JOIN)
        await night.wait(REST)
        buried = night.scorepad()
        assert buried.text.about("Cleo")
        for _ in range(5):
            await night.bob.send(night.channel, "oink")
        await throw(night, SIXTY)
        assert night.scorepad().id > buried.id
        await throw(night, f"{FIVE} {FIVE}", f"{PIG_OUT} {ONE}")
        assert (await night.winner(), (await state(night)).scores) == ("Bob", (65, 65, 0))

    async def test_a_deserted_party_ends_unless_someone_presses_anything(self, night):
        await begin(night, *(ONE, PIG_OUT) * 2, ONE)
        warning = night.scorepad().content.splitlines()[0]
        await night.press(night.bob, MY_SCORE)
        await night.wait(REST)
        assert warning not in night.scorepad().content
        await throw(night, PIG_OUT, *(ONE, PIG_OUT) * 3)
        assert (await night.last_table()).phase is Phase.STOPPED
        assert night.scorepad().offered == {Control.REMATCH, Control.RECORD}

    async def test_status_leave_forget_me_and_stop(self, night):
        dev = night.member("Dev")
        await begin(night, FIVE, guests=[night.bob, night.cleo, dev])
        before = night.scorepad()
        assert "/pigs status" in (await night.command(night.bob, "chickens start")).content
        assert (await night.command(night.bob, "pigs status")).id == night.scorepad().id != before.id
        await night.confirm(night.bob, await night.command(night.bob, "pigs leave"))
        await night.press(night.cleo, STAY)
        await night.confirm(night.cleo, await night.command(night.cleo, "forget-me"))
        await night.wait(REST)
        assert night.scorepad().text.names(night.names) == ["Ann", "Dev", "Bob"]
        assert "Just left" in night.scorepad().text.about("Bob")
        assert (await night.command(dev, "pigs stop")).refused
        await night.confirm(night.ann, await night.command(night.ann, "pigs stop"))
        assert ((await night.last_table()).phase, await night.seated()) == (Phase.STOPPED, ["Ann", "Bob", "", "Dev"])


async def test_a_latecomer_is_told_that_they_are_in_and_is_not_booked_a_round_that_never_came(night):
    await begin(night, FIVE, PIG_OUT, guests=[night.bob], target=50)
    await night.press(night.cleo, Control.JOIN)
    assert len(private(night, night.cleo)) == 1
    await throw(night, FIVE)
    await night.press(night.member("Dev"), Control.JOIN)
    for person in (night.bob, night.cleo):
        await night.press(person, STAY)
    await throw(night, SIXTY)
    board = await night.command(night.bob, "leaderboard", game=PARTY)
    assert sorted(board.text.names(night.names)) == ["Ann", "Bob", "Cleo"]

    podium = next(seen for seen in night.messages() if seen.offers(Control.REMATCH))
    for person in (night.ann, night.bob):
        await night.press(person, Control.REMATCH, podium)
    await night.press(night.ann, Control.START)
    await night.press(night.cleo, Control.REMATCH, podium)
    assert await night.seated() == ["Ann", "Bob", "Cleo"]


async def test_a_tie_that_a_departure_ends_is_not_put_down_to_a_throw(night):
    await begin(night, FIVE, target=50)
    await night.press(night.cleo, STAY)
    await throw(night, SIXTY, f"{PIG_OUT} {PIG_OUT}")
    await night.confirm(night.ann, await night.command(night.ann, "pigs leave"))
    assert await night.winner() == "Bob"
    assert str(night.services.games["pigs"].presenter.name_throw(PIG_OUT)) not in night.scorepad().text
