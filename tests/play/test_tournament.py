"""Tournaments through the real bot: the card, the matches and the podium."""

import discord
import pytest

from bot import catalog
from bot.storage.tournaments import ARCHIVE_SECONDS
from bot.tables.formats.match import READY_SECONDS
from bot.tables.options import Options
from bot.tables.record import verify
from bot.tables.table import Phase
from bot.tables.tournament import PAUSE_SECONDS, Decision, Stage, Tournament
from bot.ui.features.tournament.controls import TournamentControl as Button
from bot.ui.kit.ids import Control
from tests.support import simulator
from tests.support.knockout import Knockout, pinged


@pytest.fixture
def cup(night):
    return Knockout(night)


@pytest.mark.parametrize(("game", "entrants", "target"), [("pigs", 5, 50), ("chickens", 3, 500)])
async def test_a_whole_tournament_ends_on_one_podium(night, cup, game, entrants, target):
    await cup.begin(entrants, game, target=target)
    state = await cup.play_out()
    assert (state.stage, len(cup.threads)) == (Stage.FINISHED, entrants - 1)
    assert cup.card.text.mentions == [f"<@{state.champion.user_id}>"]
    assert pinged(night, night.channel)[-1] == [state.champion.user_id]
    assert cup.card.attachments
    assert not any(thread.name.count("Pig") for thread in cup.threads)
    assert all([(await night.last_table(thread)).rated for thread in cup.threads])
    final = night.scorepad(cup.threads[-1])
    [record] = (await night.press(night.bob, Control.RECORD, final)).attachments
    assert verify(simulator.attached(night.env, record), catalog.RULES)
    assert (await night.press(night.bob, Control.REVIEW, final)).embeds
    board = await night.command(night.bob, "leaderboard", game="tournament")
    assert board.text.names(night.names)[0] == state.champion.name


async def test_each_match_pings_its_two_players_and_the_next_opens_when_both_are_known(night, cup):
    await cup.begin(5, target=50)
    assert [thread.name for thread in cup.threads] == ["Quarter-final 1", "Semi-final 2"]
    thread, top, bottom = await cup.match(5)
    assert pinged(night, thread) == [sorted([top.id, bottom.id])]
    assert night.scorepad(thread).labels[0] == "Ready"
    assert (await night.press(night.bob, Control.JOIN, night.scorepad(thread))).refused

    favourite = await cup.seed(1)
    waiting = await cup.press(favourite, Button.MY_MATCH)
    assert len(waiting.text.names(night.names)) == 2
    await cup.top_wins(5)
    following, *players = await cup.match(2)
    assert players == [favourite, top]
    assert night.messages(thread)[-1].buttons[0].url.endswith(f"/{following.id}")
    assert (await cup.press(top, Button.MY_MATCH)).buttons[0].url.endswith(f"/{following.id}")
    assert (await cup.press(bottom, Button.MY_MATCH)).text.shows(5, 5)


async def test_a_result_gets_its_link_later_and_its_thread_is_then_archived(night, cup):
    await cup.begin(4, target=50)
    first, *_ = await cup.match(2)
    await cup.top_wins(2)
    assert len(night.messages(first)[-1].buttons) == 1
    await cup.top_wins(3)
    final, *_ = await cup.match(1)
    assert night.messages(first)[-1].buttons[0].url.endswith(f"/{final.id}")
    assert night.messages()[-1].id == cup.card.id, "the card moves down for a new round"
    await night.wait(ARCHIVE_SECONDS + 1)
    assert night.env.backend.get_channel(first.id).thread_metadata.archived


async def test_watch_lists_scores_and_the_bracket_is_there_as_text(night, cup):
    await cup.begin(4, target=100)
    thread, top, bottom = await cup.match(2)
    await cup.ready(thread, top, bottom)
    night.throws("jowler+jowler")
    await night.move(thread)
    await night.move(thread)
    live = await cup.press(night.bob, Button.WATCH)
    assert all(f"<#{thread.id}>" in live.text for thread in cup.threads)
    assert live.text.shows(60, 0)
    assert len((await cup.press(night.bob, Button.BRACKET)).text.names(night.names)) == 4


async def test_whoever_is_ready_goes_through_and_two_absentees_are_both_out(night, cup):
    await cup.begin(4)
    thread, _top, bottom = await cup.match(2)
    await night.wait(READY_SECONDS - 5)
    await cup.ready(thread, bottom)
    assert len((await cup.state()).undecided) == 2
    await night.wait(6)
    state = await cup.state()
    assert (state.champion.user_id, len(cup.threads)) == (bottom.id, 2)
    assert await night.standing(bottom) is None, "a walkover changes no rating"


async def test_with_everyone_absent_there_is_no_champion(night, cup):
    await cup.begin(4)
    await night.wait(READY_SECONDS + 2)
    assert ((await cup.state()).stage, cup.card.text.mentions) == (Stage.FINISHED, [])
    assert "No champion" in cup.card.text


async def test_best_of_three_goes_on_by_itself_and_keeps_its_thread_until_it_is_decided(night, cup):
    await cup.begin(3, target=50, best_of=3)
    thread, top, bottom = await cup.match(3)
    await cup.ready(thread, top, bottom)
    for winner in (top, bottom):
        await cup.win(thread, winner)
        assert not night.messages(thread)[-1].offers(Control.REMATCH)
        assert (await night.command(top, "pigs start", thread)).refused
        await night.wait(PAUSE_SECONDS)
    await cup.win(thread, bottom)
    match = (await cup.state()).matches[3]
    assert (match.winner, match.top_wins, match.bottom_wins) == (3, 1, 2)
    assert not (await night.command(top, "pigs start", thread)).refused


async def test_a_stopped_game_is_played_again_once_and_then_the_higher_seed_goes_through(night, cup):
    await cup.begin(3)
    thread, top, bottom = await cup.match(3)
    for _ in range(2):
        await cup.ready(thread, top)
        assert (await night.command(top, "pigs stop", thread)).refused
        await cup.ready(thread, bottom)
        await night.confirm(night.ann, await night.command(night.ann, "pigs stop", thread))
        await night.wait(PAUSE_SECONDS)
    assert (await cup.state()).matches[3][:2] == (2, Decision.SEEDING)
    assert "· higher seed" in (await cup.press(top, Button.BRACKET)).text


async def test_withdrawing_from_a_running_game_loses_it_and_removal_asks_first(night, cup):
    await cup.begin(4)
    thread, top, bottom = await cup.match(2)
    await cup.ready(thread, top, bottom)
    await night.confirm(top, await cup.press(top, Button.LEAVE))
    assert (await night.last_table(thread)).phase is Phase.FINISHED
    other, removed, spared = await cup.match(3)
    question = await night.command(night.ann, "tournament remove", player=removed)
    assert (await cup.state()).is_in(removed.id)
    await night.confirm(night.ann, question)
    assert night.live_scorepads(other) == []
    assert (await cup.match(1))[1:] == (bottom, spared)
    assert (await night.command(night.ann, "tournament remove", player=removed)).refused


@pytest.mark.parametrize("playing", [False, True])
async def test_forget_me_forfeits_the_match_and_takes_the_name_off(night, cup, playing):
    await cup.begin(3)
    thread, top, bottom = await cup.match(3)
    await cup.ready(thread, top, *[bottom] * playing)
    await night.confirm(top, await night.command(top, "forget-me"))
    assert (await cup.match(1))[2] is bottom
    assert night.live_scorepads(thread) == []
    name = night.names[night.people.index(top)]
    assert not cup.card.text.names([name])
    assert not (await cup.press(bottom, Button.BRACKET)).text.names([name])


async def test_stop_asks_first_ends_the_games_and_frees_the_channel(night, cup):
    await cup.begin(4)
    await cup.ready(*await cup.match(2))
    question = await night.command(night.ann, "tournament stop")
    assert (await cup.state()).live
    await night.confirm(night.ann, question)
    assert not any(night.live_scorepads(thread) for thread in cup.threads)
    assert cup.card.offered == {Button.BRACKET}
    assert not (await night.command(night.ann, "tournament start", game="pigs")).refused


async def test_the_sign_up(night, cup):
    await cup.open(3, "chickens")
    assert cup.card.text.shows(5000)
    assert (await cup.press(night.bob, Button.START)).refused
    assert (await cup.press(night.bob, Button.RULES)).text.shows(3, 90)
    await cup.press(cup.entrants[0], Button.LEAVE)
    assert cup.card.text.names(night.names) == ["Pig1", "Pig2"]
    assert (await cup.press(night.ann, Button.START)).text.shows(3)
    await night.quick_win(night.ann, night.bob)
    await night.skip(86_400)
    assert ((await cup.state()).stage, cup.cards()[0].controls) == (Stage.CLOSED, [])


async def test_seeds_come_from_this_seasons_ratings(night, cup):
    await night.begin(target=50)
    await night.everyone_throws()
    await cup.win(None, night.bob)
    card = await night.command(night.ann, "tournament start", game="pigs")
    for person in (night.ann, night.cleo, night.bob):
        await night.press(person, Button.JOIN, card)
    await night.press(night.ann, Button.START, card)
    seeded = (await night.services.store.tournaments.in_channel(night.channel.id)).by_seed
    assert [seeded[seed].name for seed in (1, 2, 3)] == ["Bob", "Cleo", "Ann"]


async def test_start_says_what_to_change_where_it_cannot_work(night, cup):
    async def start(channel=None, **options):
        return await night.command(night.ann, "tournament start", channel, game="pigs", **options)

    assert "text channel" in (await start(await simulator.new_thread(night.env, night.channel, night.ann))).text
    assert (await start(target=75)).text.shows(50, 100, 200)
    barred, *others = (night.guild.create_text_channel(f"channel{number}") for number in range(4))
    simulator.deny_the_bot(night.env, barred, discord.Permissions(create_public_threads=True))
    assert "Create Public Threads" in (await start(barred)).text
    assert [(await start(channel)).refused for channel in (others[0], *others, None)] == [
        False,
        True,
        False,
        False,
        True,
    ]


async def test_one_that_the_bot_opens_pings_once_and_starts_itself(night, cup):
    store, now, cup.id = night.services.store.tournaments, night.env.now().timestamp(), 1
    terms = ("pigs", Options(50, frozenset()), 1, "en", now + 600)
    tournament = Tournament(1, night.guild.id, night.channel.id, *terms, starts_itself=True, invited=(night.bob.id,))
    assert [await simulator.as_the_bot(night.env, store.open(tournament, now)) for _ in range(2)] == [True, False]
    assert pinged(night, night.channel) == [[night.bob.id]]
    for person in night.people:
        await cup.press(person, Button.JOIN)
    await night.wait(601)
    assert len(cup.threads) == 1
