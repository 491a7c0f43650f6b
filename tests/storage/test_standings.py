from datetime import UTC, datetime
from functools import partial

import pytest

from bot.storage.standings.boards import BOARD_PAGE, HISTORY_PAGE, TREND_GAMES
from bot.storage.standings.history import Bookmark, Direction
from bot.storage.standings.periods import DAY_SECONDS, Period, bounds, spans
from bot.storage.standings.ranking import SETTLED_CHOICES, Sort
from bot.storage.standings.rows import Marks
from bot.storage.standings.totals import record_review
from bot.tables.players import Person
from bot.tables.seating import Abandon
from tests.support.stored_games import (
    ANN,
    BOB,
    BUSTS,
    CLEO,
    COMPUTER,
    DEV,
    FIVE,
    GUILD,
    NOW,
    OTHER_GUILD,
    SIXTY,
    TWENTY,
    Move,
)


def moment(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


async def board(store, period=Period.ALL, sort=Sort.RATING, page=0, asker=ANN):
    return await store.standings.board(GUILD, "pigs", period, sort, page, asker.user_id, NOW)


async def career(store, person, asker=ANN):
    return await store.standings.career(GUILD, "pigs", person.user_id, asker.user_id)


@pytest.mark.parametrize(
    ("when", "month", "week"),
    [
        (moment(2026, 3, 15, 23, 59, 59), "2026-03", "2026-W11"),
        (moment(2026, 3, 16), "2026-03", "2026-W12"),
        (moment(2027, 1, 1), "2027-01", "2026-W53"),
        (moment(2025, 12, 29), "2025-12", "2026-W01"),
    ],
)
def test_weeks_begin_on_monday_and_run_across_the_new_year(when, month, week):
    assert spans(when) == {Period.ALL: "all", Period.MONTH: month, Period.WEEK: week}


@pytest.mark.parametrize("period", [Period.MONTH, Period.WEEK])
def test_a_period_ends_just_where_its_running_total_does(period):
    for day in range(800):
        now = moment(2027, 1, 1, 23, 59, 59) + day * DAY_SECONDS
        first, end = bounds(period, now)
        before, *within, after = (spans(when)[period] for when in (first - 1, first, now, end - 1, end))
        assert before != within[0] == within[1] == within[2] != after


async def test_a_server_with_no_games_has_empty_standings(store):
    assert [await board(store, period) for period in Period] == [([], None, 0)] * len(Period)
    assert await career(store, ANN) is None
    assert await store.standings.history(GUILD) == ([], False)
    assert await store.standings.throws(GUILD, "pigs") == {}


async def test_each_period_counts_the_games_from_its_first_moment(store, scribe):
    for start in (moment(2026, 3, 1), moment(2026, 3, 16), NOW - DAY_SECONDS + 0.5):
        await scribe.finished(ANN, BOB, at=start - 1)
        await scribe.finished(ANN, BOB, at=start)
    games = {period: (await board(store, period)).own.games for period in Period}
    assert games == {Period.SEASON: 6, Period.ALL: 6, Period.MONTH: 5, Period.WEEK: 3, Period.DAY: 1}


@pytest.mark.parametrize("period", Period)
async def test_each_sort_has_its_own_order_in_every_period(store, scribe, period):
    first = await scribe.finished(ANN, BOB, turn=[TWENTY, FIVE])
    second = await scribe.finished(CLEO, BOB, turn=[FIVE])
    await scribe.finished(ANN, CLEO)
    for _ in range(3):
        await scribe.finished(DEV, COMPUTER, turn=[SIXTY], target=50)
    await scribe.finished(BOB, ANN, turn=[SIXTY, TWENTY], coach=True)
    await record_review(store.database, first, [Marks(0.7, SETTLED_CHOICES, 0), Marks(1.0, 15, 0)])
    await record_review(store.database, second, [Marks(1.0, SETTLED_CHOICES - 1, 0), Marks(0.6, 5, 0)])

    orders = {sort: [row.user_id for row in (await board(store, period, sort)).page] for sort in Sort}
    ann, bob, cleo, dev = (person.user_id for person in (ANN, BOB, CLEO, DEV))
    assert orders == {
        Sort.RATING: [ann, cleo, bob, dev],  # Dev is unrated, so comes after even a rating below 1500
        Sort.WINS: [ann, cleo, bob, dev],  # Cleo needed fewer games than Bob, and Dev beat only computers
        Sort.BEST_TURN: [bob, dev, ann, cleo],
        Sort.ACCURACY: [bob, ann, cleo, dev],  # Cleo's is the highest, but from too few decisions
    }
    own = (await board(store, period, asker=BOB)).own
    assert own == pytest.approx((3, bob, "Bob", 1484.1842, -15.8158, 3, 1, 80, 0.9, 20, 3, 1, 3), abs=1e-4)
    assert [type(value) for value in own] == [int, int, str, float, float, int, int, int, float, int, int, int, int]


@pytest.mark.parametrize("period", Period)
async def test_two_wins_over_a_friend_outrank_five_over_a_computer(store, scribe, period):
    for _ in range(5):
        await scribe.finished(ANN, COMPUTER, turn=[SIXTY], target=50)
    for _ in range(2):
        await scribe.finished(BOB, CLEO)
    page = (await board(store, period, Sort.WINS)).page
    found = [(row.user_id, row.wins_vs_people, row.games_vs_people) for row in page]
    assert found == [(BOB.user_id, 2, 2), (CLEO.user_id, 0, 2), (ANN.user_id, 0, 0)]


async def test_people_who_are_level_share_a_rank(store, scribe):
    await scribe.finished(ANN, BOB)
    await scribe.finished(CLEO, DEV)
    assert [(row.position, row.rank) for row in (await board(store)).page] == [(1, 1), (2, 1), (3, 3), (4, 3)]


async def test_a_period_shows_the_rating_now_and_what_was_gained_within_it(store, scribe):
    await scribe.finished(ANN, BOB, at=NOW - 40 * DAY_SECONDS)
    await scribe.finished(ANN, COMPUTER, turn=[SIXTY], target=50)
    for period in (Period.MONTH, Period.WEEK, Period.DAY):
        assert [(row.name, row.rating, row.rating_gain) for row in (await board(store, period)).page] == [
            ("Ann", 1508, 0)
        ]


async def test_pages_list_everyone_once_and_each_knows_the_askers_place(store, scribe):
    people = [Person(number, f"Player {number}") for number in range(1, 2 * BOARD_PAGE + 3)]
    winners, losers = people[::2], people[1::2]
    for winner, loser in zip(winners, losers, strict=True):
        await scribe.finished(winner, loser)
    pages = [await board(store, page=page, asker=losers[-1]) for page in range(4)]
    assert [len(page.page) for page in pages] == [BOARD_PAGE, BOARD_PAGE, 2, 0]
    assert [(row.position, row.name) for page in pages for row in page.page] == [
        (place, person.name) for place, person in enumerate(winners + losers, 1)
    ]
    assert [row.rank for page in pages for row in page.page] == [1] * len(winners) + [len(winners) + 1] * len(losers)
    assert {(page.own.position, page.people) for page in pages} == {(len(people), len(people))}
    assert await board(store, page=9, asker=DEV) == ([], None, len(people))


async def test_servers_and_games_are_kept_apart_and_the_latest_name_is_shown(store, scribe):
    await scribe.finished(ANN, BOB)
    await scribe.finished(BOB, CLEO, kind="chickens")
    await scribe.finished(Person(BOB.user_id, "Bob elsewhere"), DEV, guild=OTHER_GUILD)
    await scribe.lobby(Person(ANN.user_id, "Annie"))
    for period in Period:
        assert [(row.name, row.wins) for row in (await board(store, period)).page] == [("Annie", 1), ("Bob", 0)]


async def test_a_career_has_streaks_the_rarest_throw_and_mean_luck(store, scribe):
    won = [await scribe.finished(ANN, BOB, turn=[throw], at=NOW + n) for n, throw in enumerate([FIVE, SIXTY, TWENTY])]
    await scribe.finished(BOB, ANN, at=NOW + 3)
    await scribe.finished(ANN, BOB, at=NOW + 4)
    for table, luck in zip(won, [0.5, -0.25], strict=False):
        await record_review(store.database, table, [Marks(None, 0, luck), Marks(None, 0, -luck)])
    ann = await career(store, ANN)
    assert (ann.standing.position, ann.people, ann.streak, ann.best_streak, ann.luck) == (1, 2, 1, 3, 0.125)
    assert ann.rarest == (pytest.approx(3.7e-5, rel=0.01), SIXTY)
    assert (await career(store, BOB)).rarest.outcome == BUSTS["pigs"]


async def test_the_trend_covers_the_latest_rated_games_oldest_first(store, scribe):
    ratings = []
    for number in range(TREND_GAMES + 2):
        table = await scribe.finished(ANN, BOB, at=NOW + number)
        ratings.append((await store.games.load(table.id)).ratings[0].after)
    await scribe.finished(ANN, BOB, coach=True, at=NOW + 60)
    await scribe.finished(DEV, COMPUTER, turn=[SIXTY], target=50)
    assert (await career(store, ANN)).trend == ratings[-TREND_GAMES - 1 :]
    assert (await career(store, DEV)).trend == []


async def test_a_rivalry_counts_who_placed_higher_from_either_side(store, scribe):
    await scribe.finished(ANN, BOB)
    await scribe.finished(CLEO, ANN, BOB)
    await scribe.finished(BOB, ANN)
    await scribe.finished(CLEO, ANN, BOB, turn=[SIXTY], target=50)  # Ann and Bob share second place
    assert (await career(store, ANN, asker=BOB)).rivalry == (4, 2, 1)
    assert (await career(store, BOB, asker=ANN)).rivalry == (4, 1, 2)
    assert (await career(store, ANN, asker=ANN)).rivalry is None
    assert (await career(store, ANN, asker=DEV)).rivalry is None


async def test_history_pages_through_finished_games_newest_first(store, scribe):
    def ids(found):
        return [game.id for game in found.page], found.more

    finished = [(await scribe.finished(ANN, BOB, at=NOW + n // 2)).id for n in range(2 * HISTORY_PAGE)][::-1]
    await scribe.write(await scribe.running(ANN, BOB), Abandon(), at=NOW + 60)
    await scribe.running(ANN, BOB)
    await scribe.finished(ANN, BOB, guild=OTHER_GUILD, at=NOW + 60)
    for user_id in (None, ANN.user_id):
        history = partial(store.standings.history, GUILD, user_id=user_id)
        assert ids(await history()) == (finished[:HISTORY_PAGE], True)
        for at, game_id in enumerate(finished):
            older, newer = finished[at + 1 :], finished[:at]
            assert ids(await history(Bookmark(Direction.OLDER, game_id))) == (
                older[:HISTORY_PAGE],
                len(older) > HISTORY_PAGE,
            )
            assert ids(await history(Bookmark(Direction.NEWER, game_id))) == (newer[-HISTORY_PAGE:], bool(newer))


async def test_history_can_be_narrowed_and_lists_the_winner_first(store, scribe):
    chickens = await scribe.finished(ANN, BOB, kind="chickens")
    table = await scribe.running(CLEO, COMPUTER, target=50)
    pigs = await scribe.write(table, Move("roll", FIVE), Move("stay"), Move("roll", SIXTY), at=NOW + 1)
    history = store.standings.history
    assert [game.id for game in (await history(GUILD, kind="chickens")).page] == [chickens.id]
    assert (await history(GUILD, kind="chickens", user_id=CLEO.user_id)).page == []
    assert (await history(GUILD, user_id=CLEO.user_id)).page == [
        (pigs.id, "pigs", NOW + 1, [((None, "Barnaby", COMPUTER), 60, False), ((*CLEO, None), 5, False)], True)
    ]


async def test_throws_add_up_over_ended_games_beside_what_was_expected(store, scribe):
    await scribe.finished(ANN, BOB, turn=[FIVE, TWENTY])
    await scribe.finished(ANN, BOB, turn=["dot+trotter"])
    await scribe.write(await scribe.running(ANN, BOB), Move("roll", FIVE))
    throws = await store.standings.throws(GUILD, "pigs")
    assert {kind: count.seen for kind, count in throws.items() if count.seen} == {"trotter": 2, TWENTY: 1, "pig_out": 2}
    assert throws["oinker"].expected == pytest.approx(5 * 23 / 6000)
    assert sum(count.expected for count in throws.values()) == pytest.approx(5)
