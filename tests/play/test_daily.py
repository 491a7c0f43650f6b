"""The daily puzzle, practice and retries, through the real bot."""

import threading
from pathlib import Path
from random import Random
from unittest.mock import AsyncMock

import pytest

from bot import app
from bot.runtime.config import Settings
from bot.runtime.workers import no_progress
from bot.services import puzzles as making
from bot.storage import downtime
from bot.storage.daily import SHARE_AGAIN_SECONDS, day_of
from bot.storage.engines.address import parse_address
from bot.storage.standings.periods import DAY_SECONDS
from bot.storage.transfer import back_up, copy_database
from bot.strategy.builder import BuildFailed
from bot.strategy.cache import SolutionCache
from bot.strategy.chickens import ChickensStrategy
from bot.strategy.future import SolutionFuture
from bot.strategy.puzzles import dealing
from bot.strategy.puzzles.finding import Spot
from bot.ui.features.daily.card import OUT_OF_DATE
from bot.ui.features.daily.controls import PuzzleControl as Puzzle
from bot.ui.features.daily.today import CLOSED
from bot.ui.handling.services import Services
from bot.ui.kit import limits
from bot.ui.kit.ids import Control, custom_id
from bot.ui.kit.reply import READING_SECONDS
from bot.ui.presenters.game_kind import STILL_SOLVING
from tests.screens.pseudo import PSEUDO, speaking_pseudo, unmarked
from tests.support import simulator
from tests.support.database_contents import all_rows
from tests.support.seen import arguments_of

PERFECT = (True,) * 5


@pytest.fixture(autouse=True)
def quick_and_seeded(monkeypatch):
    """Each start of the bot has other luck, so only storage can make two of them agree."""
    seeds = Random(0)
    monkeypatch.setattr(making, "SystemRandom", lambda: Random(seeds.random()))
    monkeypatch.setattr(dealing, "GAMES", 3)
    monkeypatch.setattr(limits, "COMMANDS", 10_000)


@pytest.fixture
def settings(sqlite_url):
    return Settings(database_url=sqlite_url, shard_count=1)


def today(night):
    return day_of(night.env.now().timestamp())


async def past_midnight(night, days=1):
    await night.restart(down_for=(today(night) + days) * DAY_SECONDS + 1 - night.env.now().timestamp())


async def asked(night, question):
    day, number, _option = map(int, arguments_of(question.button(Puzzle.DAILY_ANSWER)))
    return (await night.services.puzzles.stored(day))[number]


def button_for(puzzle, question, *, right):
    return question.buttons[puzzle.options.index(puzzle.ranked[0 if right else -1])]


async def play(night, person, marks, screen=None):
    """The screen after so many answers, each right or wrong."""
    screen = screen or await night.command(person, "daily")
    for right in marks:
        verdict = await night.press(person, button_for(await asked(night, screen), screen, right=right), screen)
        screen = await night.press(person, Puzzle.DAILY_NEXT, verdict)
    return screen


async def try_of(night, person):
    return await night.services.store.daily.latest_try(person.id)


async def send(night, person, on, *parts):
    return night.answer(await simulator.send_click(person, on.stored, custom_id(*parts)))


async def test_five_puzzles_in_one_private_message_and_then_the_result(night):
    first = screen = await night.command(night.ann, "daily")
    for right in (True, False, True, True, False):
        puzzle = await asked(night, screen)
        chances = [round(100 * option.chance, 1) for option in puzzle.options]
        assert (screen.id, screen.private, len(screen.labels)) == (first.id, True, len(puzzle.options))
        assert screen.text.shows(*puzzle.state.scores)
        assert not screen.text.shows(*chances)
        assert len({button.style for button in screen.each(Puzzle.DAILY_ANSWER)}) == 1
        verdict = await night.press(night.ann, button_for(puzzle, screen, right=right), screen)
        assert verdict.text.shows(*chances)
        assert verdict.offered == {Puzzle.DAILY_NEXT}
        screen = await night.press(night.ann, Puzzle.DAILY_NEXT, verdict)
    assert "🟩🟥🟩🟩🟥" in screen.text
    assert screen.text.shows(3, 5, round(100 * (await try_of(night, night.ann)).cost, 1))
    assert f"<t:{(today(night) + 1) * DAY_SECONDS}:R>" in screen.text
    assert screen.offered == {Puzzle.DAILY_SHARE, Puzzle.DAILY_BOARD, Puzzle.PRACTICE}
    assert (await night.command(night.ann, "daily")).text == screen.text
    assert not night.messages()


async def test_a_restart_changes_neither_the_puzzles_nor_a_try_and_needs_no_solver(night, monkeypatch):
    first = await night.command(night.ann, "daily")
    third = await play(night, night.ann, [True, False], first)
    monkeypatch.setattr(SolutionCache, "fetch", lambda *_: SolutionFuture())
    await night.restart()
    assert (await night.command(night.bob, "daily")).text == first.text
    assert (await night.command(night.ann, "daily")).text == third.text
    assert "🟩🟥🟩🟩🟩" in (await play(night, night.ann, [True] * 3, third)).text


async def test_a_double_tap_or_an_old_message_cannot_answer_twice(night):
    one, another = await night.command(night.ann, "daily"), await night.command(night.ann, "daily")
    for answered in (1, 2):
        async with simulator.at_once(night.env):
            taps = [await night.click(night.ann, button, one) for button in one.buttons[:2]]
        assert night.answer(taps[0]).text == night.answer(taps[1]).text
        attempt = await try_of(night, night.ann)
        assert len(attempt.answers) == answered
        one = await night.press(night.ann, Puzzle.DAILY_NEXT, night.answer(taps[0]))
    for button in another.each(Puzzle.DAILY_ANSWER):
        await night.press(night.ann, button, another)
    assert await try_of(night, night.ann) == attempt


async def test_a_double_tap_on_play_todays_neither_answers_nor_shares(night):
    post = await night.press(night.ann, Puzzle.DAILY_SHARE, await play(night, night.ann, PERFECT))
    question = await night.press(night.bob, Puzzle.DAILY, post)
    await night.wait(0.35)
    await night.click(night.bob, question.buttons[0], question)
    assert await night.services.store.daily.latest_try(night.bob.id) is None
    await night.wait(READING_SECONDS)
    await night.press(night.bob, question.buttons[0], question)
    assert (await try_of(night, night.bob)).answers == (0,)
    await night.wait(SHARE_AGAIN_SECONDS)
    result = await night.press(night.ann, Puzzle.DAILY, post)
    await night.click(night.ann, Puzzle.DAILY_SHARE, result)
    assert [message.id for message in night.messages()] == [post.id]


async def test_a_streak_grows_each_day_outlasts_downtime_and_starts_again_after_a_gap(night, monkeypatch):
    monkeypatch.setattr(downtime, "HEARTBEAT_SECONDS", 1800)  # fewer are quicker to sit through
    monkeypatch.setattr(app, "LONGEST_SLEEP", 1800)
    seen = set()
    for days_down, hours_up, streak in ((1, 0, 1), (1, 0, 2), (4, 0, 3), (0, 49, 1)):
        if days_down:
            await past_midnight(night, days_down)
        await night.wait(hours_up * 3600)
        seen.add((await asked(night, await night.command(night.ann, "daily"))).checksum)
        end = await play(night, night.ann, PERFECT if streak == 1 else [False] * 5)
        assert (await try_of(night, night.ann)).streak == streak
    assert len(seen) == 4
    assert end.text.splitlines()[-1] == end.embeds[0].footer.text
    assert end.text.numbers[-3:] == [4, 2, 3]


async def test_a_try_begun_before_midnight_is_finished_after_it_and_counts_for_its_own_day(night):
    began, fourth = today(night), await play(night, night.ann, [True] * 3)
    await night.wait(DAY_SECONDS)
    assert (await night.command(night.ann, "daily")).text == fourth.text
    end = await play(night, night.ann, [True] * 2, fourth)
    assert (await try_of(night, night.ann)).day == began
    first = await night.press(night.ann, Puzzle.DAILY, end)
    await night.wait(READING_SECONDS)
    await play(night, night.ann, PERFECT, first)
    attempt = await try_of(night, night.ann)
    assert (attempt.day, attempt.streak) == (began + 1, 2)


async def test_a_day_closes_once_a_later_one_is_begun_or_the_next_is_over(night, settings):
    began = today(night)
    unanswered, second = await night.command(night.ann, "daily"), await play(night, night.bob, [True])
    end = await play(night, night.cleo, PERFECT)
    await past_midnight(night)
    await play(night, night.ann, [True])
    assert (await night.press(night.ann, Puzzle.DAILY_ANSWER, unanswered)).content == CLOSED
    await past_midnight(night)
    assert (await night.press(night.bob, Puzzle.DAILY_ANSWER, second)).content == CLOSED
    assert (await night.press(night.cleo, Puzzle.DAILY_BOARD, end)).content == CLOSED
    assert [row.day for row in (await all_rows(settings.database_url))["daily_puzzles"]] == [began + 1]
    assert arguments_of((await night.command(night.bob, "daily")).buttons[0]) == [str(began + 2), "0", "0"]
    await past_midnight(night)
    assert not (await all_rows(settings.database_url))["daily_entrants"]


async def test_share_posts_once_spoils_nothing_and_lets_others_play(night):
    sharer = night.member("@everyone **x**")
    end = await play(night, sharer, [True, True, False, True, True])
    await night.press(sharer, Puzzle.DAILY_SHARE, end)
    assert (await night.press(sharer, Puzzle.DAILY_SHARE, end)).refused
    [post] = night.messages()
    assert "🟩🟩🟥🟩🟩" in post.text
    assert "@everyone" not in post.text
    assert post.text.numbers[1:] == [4, 5]  # after the day of the month
    assert (await night.press(night.bob, Puzzle.DAILY, post)).offers(Puzzle.DAILY_ANSWER)
    assert night.messages()[0].text == post.text
    await night.wait(SHARE_AGAIN_SECONDS)
    assert not (await night.press(sharer, Puzzle.DAILY_SHARE, end)).private


async def test_share_is_in_the_shared_language_and_the_result_in_ones_own(night, monkeypatch):
    monkeypatch.setattr(Services, "shared_language", AsyncMock(return_value=PSEUDO))
    end = await play(night, night.ann, PERFECT)
    with speaking_pseudo():
        post, end = await night.press(night.ann, Puzzle.DAILY_SHARE, end), await night.command(night.ann, "daily")
    assert not unmarked(" ".join([post.text, *post.labels]))
    assert unmarked(end.text)


async def test_the_board_has_this_servers_finishers_and_a_try_is_the_same_in_any_server(night):
    end = await play(night, night.ann, [True, False, True, True, True])
    await play(night, night.bob, PERFECT)
    await play(night, night.cleo, [True])
    assert (await night.press(night.ann, Puzzle.DAILY_BOARD, end)).text.names(night.names) == ["Bob", "Ann"]
    await night.confirm(night.ann, await night.command(night.ann, "standings remove", player=night.bob))
    assert (await night.press(night.ann, Puzzle.DAILY_BOARD, end)).text.names(night.names) == ["Ann"]
    guild = night.env.create_guild()
    channel, ann = guild.create_text_channel("elsewhere"), guild.add_member(night.ann.user, nick="Ann")
    await night.env.settle()
    there = await night.command(ann, "daily", channel)
    assert "🟩🟥🟩🟩🟩" in there.text
    assert (await night.press(ann, Puzzle.DAILY_BOARD, there)).text.names(night.names) == ["Ann"]


async def test_forget_me_erases_tries_and_boards_but_gives_no_second_try(night, settings):
    await play(night, night.ann, PERFECT)
    first = await night.command(night.bob, "daily")
    last = await play(night, night.bob, [True] * 4)
    end = await play(night, night.bob, [True], last)
    await night.confirm(night.bob, await night.command(night.bob, "forget-me"))
    assert (await night.press(night.bob, Puzzle.DAILY_SHARE, end)).refused
    assert (await night.press(night.bob, Puzzle.DAILY_BOARD, end)).text.names(night.names) == ["Ann"]
    for old in (first, last):
        assert (await night.press(night.bob, Puzzle.DAILY_ANSWER, old)).offered == {Puzzle.PRACTICE}
    assert (await night.command(night.bob, "daily")).offered == {Puzzle.PRACTICE}
    assert (await night.command(night.cleo, "daily")).text == first.text
    stored = repr(await all_rows(settings.database_url))
    assert str(night.bob.id) not in stored
    assert "Bob" not in stored
    await past_midnight(night)
    assert (await night.command(night.bob, "daily")).offers(Puzzle.DAILY_ANSWER)
    await past_midnight(night)
    assert not (await all_rows(settings.database_url))["forgotten_tries"]


async def test_someone_taken_off_the_boards_stays_off_after_forget_me_until_they_are_put_back(night):
    await night.confirm(night.ann, await night.command(night.ann, "standings remove", player=night.bob))
    await night.confirm(night.bob, await night.command(night.bob, "forget-me"))
    end = await play(night, night.bob, PERFECT)
    assert not (await night.press(night.bob, Puzzle.DAILY_BOARD, end)).text.names(night.names)
    await night.services.store.standings.organising.relist(night.guild.id, night.bob.id)
    assert (await night.press(night.bob, Puzzle.DAILY_BOARD, end)).text.names(night.names) == ["Bob"]


@pytest.mark.parametrize("copied", ["backup", "copy-db"])
async def test_a_copy_of_the_database_carries_on_the_day(night, settings, copied, request):
    end, third = await play(night, night.ann, PERFECT), await play(night, night.bob, [False, True])
    source = parse_address(settings.database_url)
    if copied == "backup":
        target = str(Path.cwd() / "backup.db")
        await back_up(source, Path(target), no_progress)
    else:
        target = request.getfixturevalue("postgres").new_database()
        await copy_database(source, parse_address(target), no_progress)
    await night.restart(database_url=target)
    assert (await night.command(night.ann, "daily")).text == end.text
    assert (await night.command(night.bob, "daily")).text == third.text
    board = await night.press(night.bob, Puzzle.DAILY_BOARD, await play(night, night.bob, [True] * 3, third))
    assert board.text.names(night.names) == ["Ann", "Bob"]


async def test_the_day_waits_for_a_solution_but_practice_does_not(night, monkeypatch):
    building = SolutionFuture()
    monkeypatch.setattr(ChickensStrategy, "fetch", lambda *_: building)
    assert (await night.command(night.ann, "daily")).content == STILL_SOLVING
    assert arguments_of((await night.command(night.ann, "puzzle")).buttons[0])[0] == "pigs"
    building.set_exception(BuildFailed("no room"))
    await night.command(night.ann, "daily")
    assert {puzzle.rules.key for puzzle in await night.services.puzzles.stored(today(night))} == {"pigs"}


async def test_practice_goes_on_without_limit_across_a_restart_and_stores_nothing(night, settings, monkeypatch):
    monkeypatch.setattr(making, "PRACTICE_SETS", 1)
    screen, runs, spots = await night.command(night.ann, "puzzle"), [], set()
    await night.restart()
    for right in (True, True, False, True, True, True, True):
        kind, seed, step, *_ = arguments_of(screen.buttons[0])
        spots.add(spot := Spot(kind, int(seed), int(step)))
        puzzle = await night.services.puzzles.at(spot)
        verdict = await night.press(night.ann, button_for(puzzle, screen, right=right), screen)
        runs += arguments_of(verdict.button(Puzzle.PRACTICE_NEXT))
        screen = await night.press(night.ann, Puzzle.PRACTICE_NEXT, verdict)
    assert ("".join(runs), len(spots), screen.private) == ("1201234", 7, True)
    assert not any((await all_rows(settings.database_url)).values())


async def test_buttons_that_no_longer_fit_their_puzzle_are_refused(night):
    screen, day = await night.command(night.ann, "puzzle"), today(night)
    kind, seed, step, checksum, *_ = arguments_of(screen.buttons[0])
    for wrong in (
        (kind, seed, step, int(checksum) + 1, 0, 0),
        (kind, seed, step, checksum, 0, 9),
        (kind, seed, 0, checksum, 0, 0),
        (kind, seed, 2**63 - 1, checksum, 0, 0),
        ("chess", seed, step, checksum, 0, 0),
    ):
        assert (await send(night, night.ann, screen, Puzzle.PRACTICE_ANSWER, *wrong)).content == OUT_OF_DATE
    for wrong in ((day, 0, 9), (day + 1, 0, 0), (0, 0, 0), (2**40, 0, 0)):
        assert (await send(night, night.ann, screen, Puzzle.DAILY_ANSWER, *wrong)).refused
    assert await try_of(night, night.ann) is None


async def test_retrying_ones_own_mistakes_costliest_first(night):
    await night.begin(target=50)
    night.throws("dot+dot", "dot+plain", "snouter+dot", "jowler+jowler")
    for person, control in [(night.ann, Control.ROLL), (night.ann, Control.STAY), (night.bob, Control.ROLL)]:
        await night.press(person, control)
    for person, control in [(night.ann, Control.ROLL), (night.ann, Control.STAY), (night.bob, Control.ROLL)]:
        await night.press(person, control)
    review = await night.command(night.ann, "review")
    for person in (night.bob, night.cleo):
        assert (await night.press(person, Control.RETRY, review)).refused
    screen = await night.press(night.ann, Control.RETRY, review)
    assert (screen.private, screen.text.names(night.names)) == (True, ["Bob"])
    assert screen.offers(Puzzle.RETRY_ANSWER, 1)
    verdict = await night.press(night.ann, screen.buttons[0], screen)
    assert "❌" not in verdict.text
    screen = await night.press(night.ann, Puzzle.RETRY_NEXT, verdict)
    assert screen.offers(Puzzle.RETRY_ANSWER, 10)
    verdict = await night.press(night.ann, screen.buttons[1], screen)
    assert "❌" in verdict.text
    assert verdict.offered == {Puzzle.PRACTICE_NEXT}


async def test_a_direct_message_has_the_same_try_and_no_board(night):
    ann, third = night.ann.user, await play(night, night.ann, [True, False])
    screen = night.answer(await ann.slash("daily"))
    assert screen.text == third.text
    end = await play(night, ann, [True] * 3, screen)
    assert end.offered == {Puzzle.DAILY_SHARE, Puzzle.PRACTICE}
    post = await night.press(ann, Puzzle.DAILY_SHARE, end)
    assert (post.private, post.offered) == (False, {Puzzle.DAILY})
    assert (await send(night, ann, end, Puzzle.DAILY_BOARD, today(night))).refused
    assert (await night.press(ann, Puzzle.PRACTICE, end)).offers(Puzzle.PRACTICE_ANSWER)
    assert not (await night.services.store.daily.board(night.guild.id, today(night), ann.id)).people
    assert "🟩🟥🟩🟩🟩" in (await night.command(night.ann, "daily")).text


async def test_a_day_is_dealt_once_and_off_the_event_loop_however_many_ask(night, monkeypatch):
    threads = []

    def deal(*arguments):
        threads.append(threading.current_thread())
        return dealing.deal(*arguments)

    monkeypatch.setattr(making, "deal", deal)
    async with simulator.at_once(night.env):
        results = [await person.slash(night.channel, "daily") for person in night.people]
    assert len({night.answer(result).text for result in results}) == len(threads) == 1
    assert threading.main_thread() not in threads
