from collections import Counter
from datetime import UTC, datetime
from itertools import product

from bot.games.party import PARTY
from bot.games.pigs import kind_of
from bot.storage.standings.boards import BOARD_PAGE, HISTORY_PAGE, Rivalry
from bot.storage.standings.periods import Period
from bot.tables.players import Person
from bot.tables.requests import Start
from bot.tables.seating import Join
from bot.ui.features.standings.controls import StandingsControl
from bot.ui.features.standings.leaderboard import TOP
from bot.ui.kit.ids import Control
from tests.support.gathering import Gathering
from tests.support.seen import Text, arguments_of
from tests.support.simulator import send_click
from tests.support.stored_games import DEV, FIVE, SIXTY, Scribe

DAY = 86_400


def ranking(night, board):
    return board.text.names(night.names)


def pages(seen):
    """The buttons that turn the page, by the page that each leads to."""
    places = {Control.BOARD: 4, Control.HISTORY: 3}  # of the page among the arguments of an id
    return {
        int(arguments_of(button)[place]): button
        for control, place in places.items()
        for button in seen.each(control)
        if not button.disabled
    }


async def turn_to(night, person, page, seen):
    return await night.press(person, pages(seen)[page], seen)


def games_in(history):
    return [int(arguments_of(button)[0]) for button in history.each(Control.REVIEW)]


async def test_with_no_option_the_leaderboard_shows_both_games(night):
    await night.quick_win(night.ann, night.bob)
    board = await night.command(night.bob, "leaderboard")
    assert all(str(game.presenter.title) in board.text for game in night.services.games.values())
    assert ranking(night, board) == ["Ann", "Bob"]
    assert board.text.about("Bob").shows(1492, 0, 1)


async def test_beating_computers_shows_in_stats_and_ranks_after_the_rated(night):
    await night.quick_win(night.bob, night.cleo)
    await night.begin(guests=[], computers=1, target=50)
    night.throws("jowler+jowler")
    await night.finish()
    board = await night.command(night.ann, "leaderboard")
    assert ranking(night, board) == ["Bob", "Cleo", "Ann"]
    assert board.text.about("Ann").numbers == [1, 1]  # her win against a computer, and no place
    assert (await night.command(night.ann, "stats")).text.about("Barnaby").numbers == [1, 1]
    assert (await night.standing(night.ann)).rating is None


async def test_each_server_has_its_own_standings_and_reviews(night):
    final = await night.quick_win(night.ann, night.bob)
    guild = night.env.create_guild("Elsewhere")
    channel, dev = guild.create_text_channel("games"), night.member("Dev", guild)
    assert "Ann" not in (await night.command(dev, "leaderboard", channel)).text
    history = await night.command(dev, "history", channel)
    history.controls = final.controls
    assert (await night.press(dev, Control.REVIEW, history)).refused


async def test_someone_who_left_the_server_keeps_their_last_name(night):
    await night.quick_win(night.bob, night.ann)
    night.env.backend.edit_member(night.guild.id, night.bob.id, {"nick": "Robert"})
    await night.quick_win(night.bob, night.ann)
    night.guild.remove_member(night.bob)
    assert (await night.command(night.ann, "leaderboard")).text.names(["Ann", "Bob", "Robert"]) == ["Robert", "Ann"]


async def test_the_asker_turns_the_pages_and_others_get_their_own_copy(night):
    for number in range(BOARD_PAGE // 2 + 1):
        await night.quick_win(night.member(f"Winner {number}"), night.member(f"Loser {number}"))
    first = await night.command(night.ann, "leaderboard")
    assert (len(ranking(night, first)), set(pages(first))) == (BOARD_PAGE, {1})
    assert (await turn_to(night, night.bob, 1, first)).private
    second = await turn_to(night, night.ann, 1, first)
    assert (second.id, len(ranking(night, second)), set(pages(second))) == (first.id, 2, {0})
    assert (await turn_to(night, night.ann, 0, second)).text == first.text


async def test_periods_count_only_their_own_games(night):
    await night.quick_win(night.ann, night.bob)  # the simulator begins on Thursday 1 January
    for days in (32, 7, 2):
        await night.skip(days * DAY)
        await night.quick_win(night.ann, night.bob)
    for period, games in {"all": 4, "month": 3, "week": 2, "day": 1}.items():
        assert (await night.standing(night.ann, period=Period(period))).games == games
        assert (await night.command(night.ann, "leaderboard", period=period)).text.about("Ann").shows(games, games)


async def test_each_sort_has_its_own_leader(night):
    await night.quick_win(night.cleo, night.bob)
    for throws in (["snouter+snouter", "jowler+jowler"], ["jowler+jowler"]):
        await night.begin(guests=[], computers=1, target=50)
        night.throws(*throws)
        for _ in throws:
            await night.press(night.ann, Control.ROLL)
    boards = {
        sort: await night.command(night.ann, "leaderboard", sort=sort)
        for sort in ("rating", "wins", "best_turn", "accuracy")
    }
    assert [ranking(night, board)[0] for board in boards.values()] == ["Cleo", "Cleo", "Ann", "Ann"]
    assert boards["best_turn"].text.about("Ann").shows(100)
    assert (await night.standing(night.bob)).accuracy is None
    assert "%" not in boards["accuracy"].text.about("Bob") != ""


async def test_the_evening_goes_to_whoever_won_it_and_no_medal_to_someone_who_won_nothing(night):
    for _ in range(2):
        await night.quick_win(night.ann, night.bob)
    await night.wait(2 * DAY)
    await night.quick_win(night.cleo, night.ann)
    evening = await night.command(night.bob, "leaderboard", period="day")
    assert ranking(night, evening) == ["Cleo", "Ann"]
    assert ("🥇" in evening.text.about("Cleo"), "🥈" in evening.text) == (True, False)


async def test_a_period_says_when_it_ends(night):
    await night.quick_win(night.ann, night.bob)
    for period, end in {"week": datetime(2026, 1, 5, tzinfo=UTC), "month": datetime(2026, 2, 1, tzinfo=UTC)}.items():
        assert f"<t:{end.timestamp():.0f}:" in (await night.command(night.ann, "leaderboard", period=period)).text


async def test_namesakes_are_told_apart_and_the_asker_is_listed_once(night):
    first, second = night.member("Sam"), night.member("Sam")
    await night.quick_win(second, first)
    lines = (await night.command(first, "leaderboard")).text.about("Sam").splitlines()
    assert [("Sam (2)" in line, "◂" in line) for line in lines] == [(True, False), (False, True)]


async def test_several_boards_show_their_tops_and_namesakes_differ_from_page_to_page(night):
    first, *others, last = (Person(n, "Sam" if n in (1, 12) else f"Guest {n}") for n in range(1, 13))
    scribe = Scribe(night.services.store)
    for kind, loser in product(night.services.games, [*others, last, last]):
        await scribe.finished(first, loser, kind=kind, guild=night.guild.id)
    tops = await night.command(night.ann, "leaderboard")
    assert [len(embed.description.splitlines()) for embed in tops.embeds] == [TOP] * len(tops.each(Control.BOARD))
    whole = await night.press(night.ann, Control.BOARD, tops)
    assert [len(embed.description.splitlines()) for embed in whole.embeds] == [BOARD_PAGE]
    assert ("Sam" in whole.text, "Sam (2)" in whole.text) == (True, False)
    assert "Sam (2)" in (await turn_to(night, night.ann, 1, whole)).text


async def test_a_players_history_names_them_in_every_game_and_a_forfeit_has_no_score(night):
    people = [Person(person.id, name) for person, name in zip(night.people, night.names, strict=True)]
    await Scribe(night.services.store).finished(DEV, *people, guild=night.guild.id)
    shown = await night.command(night.ann, "history", player=night.cleo)
    assert "Cleo" in shown.content
    assert Text(shown.embeds[0].description).names(["Dev", *night.names]) == ["Dev", "Cleo"]
    assert shown.text.numbers == [1, 4]  # the game's number, and its players


async def test_the_odds_mark_what_is_unlikely_and_lead_to_every_throw(night):
    await night.quick_win(night.ann, night.bob)  # with a throw that comes once in 26,900
    brief, kinds = await night.command(night.ann, "odds"), night.services.games["pigs"].presenter.kinds
    assert [
        str(kinds["jowler+jowler"]) in line for line in brief.text.splitlines() if "×" in line and "❗" in line
    ] == [True]
    whole = await night.press(night.ann, StandingsControl.ODDS, brief)
    assert [str(kinds["oinker"]) in seen.text for seen in (brief, whole)] == [False, True]


async def test_the_buttons_of_the_first_release_still_turn_pages(night):
    await night.quick_win(night.ann, night.bob)
    shown = await night.command(night.cleo, "leaderboard")
    for arguments in ("board:{}::all:rating:0", "board:{}:pigs:day:wins:0", "history:{}:pigs:0:0:older:0"):
        turned = night.answer(await send_click(night.cleo, shown.stored, "t1:" + arguments.format(night.cleo.id)))
        assert (turned.id, ranking(night, turned)) == (shown.id, ["Ann", "Bob"])


async def test_stats_tell_a_career_and_the_head_to_head_with_the_asker(night):
    nothing_yet = (await night.command(night.ann, "stats", player=night.bob)).text
    assert ("Bob" in nothing_yet, nothing_yet.numbers) == (True, [])
    for winner, loser in [(night.bob, night.ann)] * 2 + [(night.ann, night.bob), (night.bob, night.cleo)]:
        await night.quick_win(winner, loser)
    text = (await night.command(night.ann, "stats", player=night.bob, game="pigs")).text
    career = await night.services.store.standings.career(night.guild.id, "pigs", night.bob.id, night.ann.id)
    assert (career.streak, career.best_streak, career.rivalry) == (1, 2, Rivalry(games=3, ahead=2, behind=1))
    assert career.luck > 0
    rating, trend, wins, streaks, best_turn = (1515, 1, 3), (15, 4), (3, 4, 75), (1, 2), 60
    assert text.shows(*rating, *trend, *wins, *streaks, best_turn, round(100 * career.luck, 1))
    assert str(night.services.games["pigs"].presenter.kinds[kind_of("jowler+jowler")]) in text
    own = (await night.command(night.bob, "stats", game="pigs")).text
    assert Counter(text.numbers) - Counter(own.numbers) == Counter(career.rivalry)


async def test_history_is_paged_and_each_game_has_its_review(night):
    await night.quick_win(night.cleo, night.bob)
    for _ in range(HISTORY_PAGE):
        await night.quick_win(night.ann, night.bob)
    newest = await night.command(night.ann, "history")
    assert (len(games_in(newest)), ranking(night, newest)) == (HISTORY_PAGE, ["Ann", "Bob"])
    assert newest.text.shows(*[60] * HISTORY_PAGE)
    oldest = await turn_to(night, night.ann, 1, newest)
    assert (len(games_in(oldest)), set(pages(oldest))) == (1, {0})
    assert oldest.offers(Control.REVIEW, HISTORY_PAGE + 1)
    assert (await night.press(night.bob, Control.REVIEW, oldest)).text.about("Cleo").shows(60)
    cleos = await night.command(night.ann, "history", player=night.cleo)
    assert (games_in(cleos), pages(cleos)) == (games_in(oldest), {})
    none = await night.command(night.ann, "history", game="chickens")
    assert (games_in(none), ranking(night, none)) == ([], [])


async def test_a_game_that_ends_meanwhile_shifts_no_page_of_history(night):
    for _ in range(2 * HISTORY_PAGE + 1):
        await night.quick_win(night.ann, night.bob)
    first = await night.command(night.cleo, "history")
    await night.quick_win(night.cleo, night.bob)
    second = await turn_to(night, night.cleo, 1, first)
    third = await turn_to(night, night.cleo, 2, second)
    shown = games_in(first) + games_in(second) + games_in(third)
    assert len(shown) == len(set(shown)) == 2 * HISTORY_PAGE + 1
    back = await turn_to(night, night.cleo, 1, third)
    assert (games_in(back), back.labels) == (games_in(second), second.labels)
    assert games_in(await turn_to(night, night.cleo, 0, back))[0] == (await night.last_table()).id


async def test_a_page_of_history_whose_game_is_gone_leads_back_to_the_latest(night):
    await night.quick_win(night.ann, night.bob)
    shown = await night.command(night.ann, "history")
    empty = night.answer(await send_click(night.ann, shown.stored, f"t1:history:{night.ann.id}::0:3:older:1"))
    assert not games_in(empty)
    assert games_in(await turn_to(night, night.ann, 0, empty)) == [(await night.last_table()).id]


async def test_a_rare_roll_of_dice_says_what_its_odds_are_of(night):
    await night.begin("chickens", target=500)
    night.throws("1112266")
    await night.press(night.ann, Control.ROLL)
    assert (await night.command(night.ann, "stats")).text.about("1 1 1 2 2 6 6").shows(1000, 10)


async def test_a_party_shows_on_its_own_board_in_stats_and_in_history(night):
    title = str(night.services.games[PARTY].presenter.title)
    assert title not in (await night.command(night.ann, "leaderboard")).text
    party = Gathering(0, target=50).do(
        *(Join(Person(p.id, name)) for p, name in zip(night.people, night.names, strict=True))
    )
    await Scribe(night.services.store).party(
        party.do(Start(night.ann.id)).script(FIVE, 0, 2, SIXTY), guild=night.guild.id
    )
    for options in ({}, {"game": PARTY}, {"game": PARTY, "sort": "accuracy"}):
        [board] = (e for e in (await night.command(night.ann, "leaderboard", **options)).embeds if e.footer)
        assert (title in board.title, Text(board.description).numbers) == (True, [1, 1, 0, 1, 0, 1])
    assert (await night.command(night.ann, "stats", player=night.bob)).text.numbers == [1, 1, 3, 1, 1]
    history = await night.command(night.ann, "history", player=night.cleo, game=PARTY)
    assert (history.text.names(night.names), history.text.shows(65, 5, 3)) == (["Cleo", "Bob"], True)


async def test_nobody_is_a_champion_without_a_win(night):
    await night.quick_win(night.bob, night.cleo)
    await night.confirm(night.ann, await night.command(night.ann, "standings remove", player=night.bob))
    await night.confirm(night.ann, await night.command(night.ann, "standings new-season"))
    announcement = night.messages()[-1].text
    assert announcement.shows(2)
    assert (announcement.mentions, announcement.names(night.names)) == ([], [])
