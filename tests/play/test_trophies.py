"""Feats, the trophy shelf and the announcement of champions, through the real bot."""

import discord
import pytest

from bot.services.feats import FEATS
from bot.storage.daily import Record
from bot.storage.standings.ranking import TOURNAMENT
from bot.tables.players import Person
from bot.ui.features.standings.champions import MOST_NAMED
from bot.ui.features.standings.controls import StandingsControl
from bot.ui.kit.ids import Control
from bot.ui.publishing.posts import REFUSED_RETRY_SECONDS
from tests.support import simulator
from tests.support.stored_games import BUSTS, FIVE, SIXTY, TWENTY, Scribe

TITLES = {feat.key: str(feat.title) for feat in FEATS}
PIG_OUT, FORTY = BUSTS["pigs"], "snouter+snouter"
STAY, TAKE_OVER = Control.STAY, Control.CONTINUE


async def play(night, *moves):
    """Whoever is in turn presses each control, or rolls each outcome. A pair is a control and its outcome."""
    for move in moves:
        control, *outcome = move if isinstance(move, tuple) else (move,) if move is STAY else (Control.ROLL, move)
        night.throws(*outcome)
        await night.press(night.in_turn() or night.ann, control)
        await night.wait(2)


async def earned(night, person):
    return (await night.services.store.standings.trophies.shelf(night.guild.id, person.id)).feats


async def end_the_season(night):
    await night.confirm(night.ann, await night.command(night.ann, "standings new-season"))


def announcements(night):
    return [message for message in night.messages() if "begins" in message.content]


@pytest.mark.parametrize(
    ("game", "options", "moves", "feats"),
    [
        ("pigs", {"target": 50}, [FORTY, TWENTY], set()),
        ("pigs", {"target": 50}, [SIXTY], {"double_jowler"}),
        ("pigs", {"target": 50, "coach": True}, [SIXTY], set()),
        ("pigs", {"target": 50}, [FIVE, "oinker", PIG_OUT, FORTY, TWENTY], {"after_oinker"}),
        ("pigs", {}, [FORTY, FORTY, STAY, PIG_OUT, TWENTY], {"big_turn", "no_bust"}),
        ("pigs", {}, [PIG_OUT, PIG_OUT, FORTY, TWENTY, STAY, PIG_OUT, FORTY], set()),
        ("pigs", {}, [PIG_OUT, FORTY, FORTY, "snouter+trotter", STAY, FORTY, FORTY, TWENTY], {"comeback", "big_turn"}),
        ("chickens", {"target": 500}, ["2444444"], {"six_alike"}),
        ("chickens", {"target": 500}, [BUSTS["chickens"], "2344466", STAY, (TAKE_OVER, "1236")], {"taken_over"}),
        ("chickens", {"target": 500}, [BUSTS["chickens"], "2344466", STAY, "2234666"], set()),
        (
            "chickens",
            {"target": 500, "final_round": True},
            [BUSTS["chickens"], "2234666", STAY, "1112346", STAY],
            {"final_round"},
        ),
    ],
)
async def test_a_game_earns_just_its_own_feats_and_its_final_names_them(night, game, options, moves, feats):
    await night.begin(game, **options)
    await play(night, *moves)
    assert (await night.winner(), await earned(night, night.ann)) == ("Ann", feats)
    assert {key for key, title in TITLES.items() if f"**Ann**: {title}" in night.scorepad().text} == feats


async def test_a_win_by_forfeit_is_no_feat_and_no_comeback(night):
    await night.begin()
    await play(night, "oinker", FORTY, FORTY, "snouter+trotter")
    await night.confirm(night.bob, await night.command(night.bob, "pigs leave"))
    assert (await night.winner(), await earned(night, night.ann)) == ("Ann", set())
    assert not (await night.services.store.standings.highlights(night.guild.id, 0, 2e9)).comeback


async def test_beating_the_duchess_is_a_feat_and_beating_barnaby_is_not(night):
    for level, has_a_turn, feats in [
        ("steady", True, set()),
        ("perfect", False, set()),
        ("perfect", True, {"duchess"}),
    ]:
        await night.command(night.ann, "pigs start", computer=level, target=50)
        if has_a_turn:
            await night.everyone_throws()
        await play(night, FORTY, TWENTY)
        assert await earned(night, night.ann) == feats


@pytest.mark.parametrize(("decisions", "feats"), [(19, set()), (20, {"flawless"})])
async def test_twenty_decisions_with_no_mistake_are_a_feat(night, decisions, feats):
    await night.begin(target=50)
    await play(night, *["dot+dot"] * 10, PIG_OUT, PIG_OUT, *["dot+dot"] * (decisions - 10), PIG_OUT, SIXTY)
    assert (await night.winner(), await earned(night, night.ann)) == ("Bob", feats)


async def test_a_feat_is_told_once_and_stays_on_its_final_through_a_restart(night):
    first = await night.quick_win(night.ann, night.bob)
    game_id = (await night.last_table()).id
    await night.restart()
    await simulator.as_the_bot(night.env, night.services.sessions.reload(game_id))
    assert [(seen.id, seen.text) for seen in night.messages()] == [(first.id, first.text)]
    assert TITLES["double_jowler"] in first.text
    assert TITLES["double_jowler"] not in (await night.quick_win(night.ann, night.bob)).text


async def test_a_restart_shows_a_feat_that_was_stored_but_not_drawn(night, monkeypatch):
    async def die(*_, **__):
        pass

    monkeypatch.setattr(night.services.sessions, "_load", die)
    assert TITLES["double_jowler"] not in (await night.quick_win(night.ann, night.bob)).text
    await night.restart()
    await night.wait(5)
    assert TITLES["double_jowler"] in night.scorepad().text


async def test_someone_off_the_boards_is_told_so_privately_and_no_post_names_their_feat(night):
    await night.confirm(night.ann, await night.command(night.ann, "standings remove", player=night.bob))
    assert TITLES["double_jowler"] not in (await night.quick_win(night.bob, night.cleo)).text
    assert await earned(night, night.bob) == {"double_jowler"}
    for command in ("leaderboard", "stats"):
        told = await night.command(night.bob, command)
        assert (told.private, "/standings restore" in told.text) == (True, True)
        assert not (await night.command(night.cleo, command)).private


async def test_the_shelf_keeps_titles_and_tournaments_and_leads_to_every_feat(night):
    await night.quick_win(night.bob, night.cleo)
    await end_the_season(night)
    store, entrants = night.services.store, [Person(night.bob.id, "Bob"), Person(night.cleo.id, "Cleo")]
    async with store.database.write() as connection:
        await store.standings.record_tournament(connection, night.guild.id, 1, entrants, night.bob.id, 0)
    stats = await night.command(night.ann, "stats", player=night.bob)
    title, tournaments = stats.text.about("🏆").splitlines()
    assert ("Season 1" in title, "**1** tournament won" in tournaments) == (True, True)
    assert stats.text.index("season 2") < stats.text.index("All time") < stats.text.index("Won **1** of 1")
    assert "🏆" not in (await night.command(night.cleo, "stats")).text
    feats = await night.press(night.cleo, StandingsControl.FEATS, stats)
    has, lacks = (field.value for field in feats.embeds[0].fields)
    assert (feats.private, "Bob" in feats.content, TITLES["double_jowler"] in has) == (True, True, True)
    assert len(lacks.splitlines()) == len(FEATS) - 1
    board = await night.command(night.ann, "leaderboard", game=TOURNAMENT)
    assert ("🥇" in board.text.about("Bob"), board.text.about("Cleo").numbers) == (True, [0, 1])


async def test_the_stats_of_two_games_are_brief_and_each_is_a_tap_away(night):
    await night.quick_win(night.ann, night.bob)
    await night.begin("chickens", target=500)
    await play(night, "1112266")
    brief = await night.command(night.ann, "stats")
    assert "Best turn" not in brief.text
    for button, points in zip(brief.each(StandingsControl.CAREER), (60, 1000), strict=True):
        assert (await night.press(night.bob, button, brief)).text.about("Best turn").numbers == [points]


async def test_a_longest_daily_streak_is_shown_but_not_a_strangers(night):
    await night.quick_win(night.ann, night.bob)

    async def record(_user_id):
        return Record(9, 2, longest_streak=7)

    night.services.store.daily.record = record
    for asker, whose in [(night.ann, night.bob), (night.cleo, night.cleo)]:
        assert (await night.command(asker, "stats", player=whose)).text.about("daily streak").numbers == [7]
    assert (await night.command(night.ann, "stats", player=night.cleo)).refused


async def test_a_common_throw_is_nobodys_rarest(night):
    await night.begin("chickens", target=500)
    await play(night, "1223346", STAY, "1112266")
    assert "Rarest" not in (await night.command(night.ann, "stats", game="chickens")).text


async def test_all_time_opens_on_wins_and_says_whose_rating_it_shows(night):
    await night.quick_win(night.bob, night.cleo)
    await end_the_season(night)
    board = await night.command(night.ann, "leaderboard", period="all")
    assert ("🥇" in board.text.about("Bob"), "rating this season" in board.text) == (True, True)


@pytest.mark.parametrize("level", [11, MOST_NAMED + 5])
async def test_level_champions_are_all_named_or_counted(night, level):
    async def play_in_pairs():
        scribe = Scribe(night.services.store)
        for number in range(1, level + 1):
            winner = Person(number, "*" * 30 + f"{number:02}")
            await scribe.finished(winner, Person(100 + number, "L"), guild=night.guild.id)

    await simulator.as_the_bot(night.env, play_in_pairs())
    await end_the_season(night)
    [news] = announcements(night)
    assert len(news.text.mentions) == min(level, MOST_NAMED)
    assert ("5 more" in news.content) == (level > MOST_NAMED)
    for line in news.embeds[0].fields[0].value.splitlines():
        assert f"{level - line.count('…')} more" in line or line.count("…") == level


async def test_champions_are_announced_once_though_the_answer_is_lost_and_the_bot_dies(night):
    await night.quick_win(night.bob, night.cleo)
    question = await night.command(night.ann, "standings new-season")
    night.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=None)
    night.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await night.click(night.ann, StandingsControl.CONFIRM_SEASON, question)
    assert not announcements(night)
    await night.restart()
    await night.wait(3 * REFUSED_RETRY_SECONDS)
    assert [news.text.mentions for news in announcements(night)] == [[night.bob.mention]]


async def test_no_season_ends_where_its_champions_could_not_be_posted(night):
    await night.quick_win(night.bob, night.cleo)
    question = await night.command(night.ann, "standings new-season")
    simulator.deny_the_bot(night.env, night.channel, discord.Permissions(send_messages=True))
    for answer in (await night.confirm(night.ann, question), await night.command(night.ann, "standings new-season")):
        assert (answer.refused, "Send Messages" in answer.text) == (True, True)
    assert len(await night.services.store.standings.seasons(night.guild.id)) == 1


async def test_someone_who_never_played_is_named_and_not_shown_as_an_id(night):
    history = await night.command(night.ann, "history", player=night.bob)
    assert ("Bob" in history.text, history.text.mentions) == (True, [])
    await night.confirm(night.ann, await night.command(night.ann, "standings remove", player=night.bob))
    [option] = (await night.command(night.ann, "standings restore")).select(StandingsControl.RELIST).options
    assert (option.label, option.description) == ("user1", None)


async def test_a_review_counts_a_players_own_turns_and_explains_luck_at_any_table(night):
    await night.begin(guests=[night.bob, night.cleo])
    await play(night, *[PIG_OUT] * 3, FIVE, STAY, SIXTY, SIXTY)
    text = (await night.press(night.ann, Control.REVIEW)).text
    for wanted in ("on turn 2", "Others' turns", "changes in win chance", "estimates"):
        assert wanted in text
