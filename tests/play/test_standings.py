import re

from bot.storage.standings.boards import BOARD_PAGE, HISTORY_PAGE
from tests.support.simulator import send_click

DAY = 86_400


def ranking(board):
    return re.findall(r"\*\*(.+?)\*\*", board.embeds[0].description)


async def test_with_no_option_the_leaderboard_shows_both_games(night):
    await night.quick_win(night.ann, night.bob)
    board = await night.command(night.bob, "leaderboard")
    assert [embed.title[2:] for embed in board.embeds] == ["Pass the Pigs · all time", "Pigs and Chickens · all time"]
    assert "Your place: 2 of 2\n🥈 **Bob** 1492 · won 0 of 1" in board.text


async def test_beating_computers_earns_wins_but_ranks_after_the_rated(night):
    await night.quick_win(night.bob, night.cleo)
    await night.begin(guests=[], computers=1, target=50)
    night.throws("jowler+jowler")
    await night.finish()
    board = await night.command(night.ann, "leaderboard")
    assert ranking(board) == ["Bob", "Cleo", "Ann"]
    assert "**Ann** unrated · won 1 of 1" in board.text


async def test_each_server_has_its_own_standings_and_reviews(night):
    final = await night.quick_win(night.ann, night.bob)
    guild = night.env.create_guild("Elsewhere")
    channel, dev = guild.create_text_channel("games"), night.member("Dev", guild)
    assert "Ann" not in (await night.command(dev, "leaderboard", channel)).text
    history = await night.command(dev, "history", channel)
    history.controls = final.controls
    assert "not in this server's records" in (await night.press(dev, "Review", history)).text


async def test_someone_who_left_the_server_keeps_their_last_name(night):
    await night.quick_win(night.bob, night.ann)
    night.env.backend.edit_member(night.guild.id, night.bob.id, {"nick": "Robert"})
    await night.quick_win(night.bob, night.ann)
    night.guild.remove_member(night.bob)
    assert ranking(await night.command(night.ann, "leaderboard")) == ["Robert", "Ann"]


async def test_the_asker_turns_the_pages_and_others_get_their_own_copy(night):
    for number in range(BOARD_PAGE // 2 + 1):
        await night.quick_win(night.member(f"Winner {number}"), night.member(f"Loser {number}"))
    first = await night.command(night.ann, "leaderboard")
    assert (len(ranking(first)), first.labels) == (BOARD_PAGE, ["Next ›"])
    assert (await night.press(night.bob, "Next", first)).private
    second = await night.press(night.ann, "Next", first)
    assert (second.id, len(ranking(second)), second.labels) == (first.id, 2, ["‹ Previous"])
    assert (await night.press(night.ann, "‹", second)).text == first.text


async def test_periods_count_only_their_own_games(night):
    await night.quick_win(night.ann, night.bob)  # the simulator begins on Thursday 1 January
    for days in (32, 7, 2):
        await night.wait(days * DAY)
        await night.quick_win(night.ann, night.bob)
    for period, games in {"all": 4, "month": 3, "week": 2, "day": 1}.items():
        assert f"won {games} of {games}" in (await night.command(night.ann, "leaderboard", period=period)).text


async def test_each_sort_has_its_own_leader(night):
    await night.quick_win(night.cleo, night.bob)
    for throws in (["snouter+snouter", "jowler+jowler"], ["jowler+jowler"]):
        await night.begin(guests=[], computers=1, target=50)
        night.throws(*throws)
        for _ in throws:
            await night.press(night.ann, "Roll")
    boards = {
        sort: await night.command(night.ann, "leaderboard", sort=sort)
        for sort in ("rating", "wins", "best_turn", "accuracy")
    }
    assert [ranking(board)[0] for board in boards.values()] == ["Cleo", "Ann", "Ann", "Ann"]
    assert "**Ann** 100 · won 2 of 2" in boards["best_turn"].text
    assert "**Bob** no accuracy" in boards["accuracy"].text


async def test_stats_tell_a_career_and_the_head_to_head_with_the_asker(night):
    assert "**Bob** has not finished a game" in (await night.command(night.ann, "stats", player=night.bob)).text
    for winner, loser in [(night.bob, night.ann)] * 2 + [(night.ann, night.bob), (night.bob, night.cleo)]:
        await night.quick_win(winner, loser)
    text = (await night.command(night.ann, "stats", player=night.bob, game="pigs")).text
    for expected in (
        "**Rating** 1515 · place 1 of 3",
        "+15 in 4 games",
        "**Wins** 3 of 4 (75%)",
        "**Streak** 1 now · 2 at best",
        "**Best turn** 60",
        "**Rarest throw** Double Leaning Jowler",
        "**Luck** +",
        "**Head to head** you 1, them 2, in 3 games",
    ):
        assert expected in text
    assert "Head to head" not in (await night.command(night.bob, "stats")).text


async def test_history_is_paged_and_each_game_has_its_review(night):
    await night.quick_win(night.cleo, night.bob)
    for _ in range(HISTORY_PAGE):
        await night.quick_win(night.ann, night.bob)
    newest = await night.command(night.ann, "history")
    assert newest.text.count("**Ann** 60 beat Bob 0") == HISTORY_PAGE
    oldest = await night.press(night.ann, "Older", newest)
    assert oldest.labels == [f"Review {HISTORY_PAGE + 1}", "‹ Newer"]
    assert "**Cleo** 🏆" in (await night.press(night.bob, "Review", oldest)).text
    assert (await night.command(night.ann, "history", player=night.cleo)).labels == ["Review 1"]
    assert "No finished games" in (await night.command(night.ann, "history", game="chickens")).text


async def test_a_game_that_ends_meanwhile_shifts_no_page_of_history(night):
    def reviews(page):
        return [control.custom_id for control in page.controls if control.label.startswith("Review")]

    for _ in range(2 * HISTORY_PAGE + 1):
        await night.quick_win(night.ann, night.bob)
    first = await night.command(night.cleo, "history")
    await night.quick_win(night.cleo, night.bob)
    second = await night.press(night.cleo, "Older", first)
    third = await night.press(night.cleo, "Older", second)
    shown = reviews(first) + reviews(second) + reviews(third)
    assert len(shown) == len(set(shown)) == 2 * HISTORY_PAGE + 1
    back = await night.press(night.cleo, "‹ Newer", third)
    assert (reviews(back), back.labels) == (reviews(second), second.labels)
    assert "**Cleo** 60 beat Bob 0" in (await night.press(night.cleo, "‹ Newer", back)).text


async def test_a_page_of_history_whose_game_is_gone_leads_back_to_the_latest(night):
    await night.quick_win(night.ann, night.bob)
    shown = await night.command(night.ann, "history")
    empty = night.answer(await send_click(night.ann, shown.stored, f"t1:history:{night.ann.id}::0:3:older:1"))
    assert "No finished games" in empty.text
    assert (await night.press(night.ann, "‹ Newer", empty)).labels == ["Review 1"]


async def test_a_rare_roll_of_dice_says_what_its_odds_are_of(night):
    await night.begin("chickens", target=500)
    night.throws("1112266")
    await night.press(night.ann, "Roll")
    assert "1 1 1 2 2 6 6 (1,000 or better: 1 in 10)" in (await night.command(night.ann, "stats")).text
