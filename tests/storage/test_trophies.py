"""Level ranks, titles, feats, tournament results and the highlights of a week."""

from importlib import import_module

import pytest
import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations

from bot.storage.schema import tallies
from bot.storage.schema.totals import titles
from bot.storage.standings.highlights import Highlights, Leaders
from bot.storage.standings.periods import DAY_SECONDS, Period
from bot.storage.standings.ranking import TOURNAMENT, Sort, rounded, whole_percent
from bot.storage.standings.rows import Marks
from bot.storage.standings.totals import record_review
from bot.tables.players import Person
from bot.tables.seating import Leave
from bot.ui.kit.text import percent
from tests.support.database_contents import all_rows, audit
from tests.support.stored_games import ANN, BOB, CLEO, DEV, FIVE, GUILD, NOW, OTHER_GUILD, SIXTY, TWENTY

MARKS = [Marks(0.5, 4, 0)] * 2


async def ranks(store, sort, kind="pigs", period=Period.SEASON):
    board = await store.standings.board(GUILD, kind, period, sort, 0, 0, NOW)
    return {row.user_id: row.rank for row in board.page}


async def holders(store, sort):
    return [title.holder for title in await store.standings.trophies.champions(GUILD, 1) if title.sort is sort]


async def tournament(store, number, entrants, winner, at=NOW):
    async with store.database.write() as connection:
        await store.standings.record_tournament(connection, GUILD, number, entrants, winner.user_id, at)


async def test_people_who_are_level_on_wins_share_the_rank_and_the_title(store, scribe):
    for winner, loser in [(ANN, BOB), (BOB, CLEO), (CLEO, DEV)]:
        await scribe.finished(winner, loser)
    assert list((await ranks(store, Sort.WINS)).values()) == [1, 1, 1, 4]
    leading = await store.standings.trophies.leading(GUILD, 1)
    await store.standings.organising.end_season(GUILD, 1, NOW)
    assert (await holders(store, Sort.WINS), await holders(store, Sort.RATING)) == ([ANN, BOB, CLEO], [ANN])
    assert await store.standings.trophies.champions(GUILD, 1) == leading


async def test_hidden_decimals_decide_no_rank_and_no_title(store, scribe):
    for winner, loser in [(ANN, BOB), (BOB, ANN)]:
        await scribe.finished(winner, loser)
    async with store.database.read() as connection:
        assert len(set(await connection.scalars(sa.select(tallies.c.rating).filter_by(span="season 1")))) == 2
    await record_review(store.database, await scribe.finished(CLEO, DEV), [Marks(0.801, 30, 0), Marks(0.799, 30, 0)])
    by_rating, by_accuracy = await ranks(store, Sort.RATING), await ranks(store, Sort.ACCURACY)
    assert by_rating[ANN.user_id] == by_rating[BOB.user_id] == 2
    assert by_accuracy[CLEO.user_id] == by_accuracy[DEV.user_id] == 1
    await store.standings.organising.unlist(GUILD, CLEO.user_id)
    await store.standings.organising.end_season(GUILD, 1, NOW)
    assert await holders(store, Sort.RATING) == [ANN, BOB]


async def test_the_database_rounds_as_the_screen_does(store):
    async def worked_out(function, values):
        async with store.database.read() as connection:
            return (await connection.execute(sa.select(*(function(sa.cast(v, sa.Double)) for v in values)))).one()

    ratings = [sign * (1499 + quarter / 4) for quarter in range(12) for sign in (1, -1)]
    assert list(await worked_out(rounded, ratings)) == list(map(round, ratings))
    shares = [0, 0.001, 0.005, 0.006, 0.01, 0.12, 0.125, 0.13, 0.375, 0.38, 0.99, 0.994, 0.995, 0.999, 1]
    keys, shown = await worked_out(whole_percent, shares), list(map(percent, shares))
    assert len(set(keys)) == len(set(shown)) == len(set(zip(keys, shown, strict=True)))


async def test_a_title_is_hidden_while_its_holder_is_off_the_boards_and_never_passes_on(store, scribe):
    organising, shelf = store.standings.organising, store.standings.trophies.shelf
    for winner in (ANN, ANN, BOB):
        await scribe.finished(winner, CLEO)
    await organising.end_season(GUILD, 1, NOW)
    await organising.unlist(GUILD, ANN.user_id)
    assert (await shelf(GUILD, ANN.user_id)).titles == (await shelf(GUILD, BOB.user_id)).titles == []
    await organising.relist(GUILD, ANN.user_id)
    assert [(title.sort, title.figure) for title in (await shelf(GUILD, ANN.user_id)).titles] == [
        (Sort.RATING, 1516),
        (Sort.WINS, 2),
    ]


async def test_a_feat_is_earned_once_in_a_server_and_only_in_a_game_that_counts(store, scribe):
    async def earned(table):
        await record_review(store.database, table, MARKS, {0: ["comeback"]})
        return await store.standings.trophies.earned_in(table.setup.guild_id, table.id)

    uncounted = await scribe.write(await scribe.running(ANN, BOB), Leave(BOB.user_id, confirmed=True))
    assert await earned(uncounted) == await earned(await scribe.finished(ANN, BOB, coach=True)) == ()
    for guild, new in [(GUILD, True), (GUILD, False), (OTHER_GUILD, True)]:
        assert await earned(await scribe.finished(ANN, BOB, guild=guild)) == ((ANN.user_id, "comeback"),) * new


async def test_a_tournament_counts_once_on_its_own_board_in_each_period(store, database_url):
    await tournament(store, 1, [ANN, BOB, CLEO], BOB, at=NOW - 1.5 * DAY_SECONDS)
    for _ in range(2):
        await tournament(store, 2, [ANN, BOB], ANN)
    for period in Period:
        board = await store.standings.board(GUILD, TOURNAMENT, period, Sort.WINS, 0, 0, NOW)
        assert [(row.name, row.wins_vs_people, row.games_vs_people, row.rank) for row in board.page] == (
            [("Ann", 1, 1, 1), ("Bob", 0, 1, 2)]
            if period is Period.DAY
            else [("Ann", 1, 2, 1), ("Bob", 1, 2, 1), (CLEO.name, 0, 1, 3)]
        )
    await audit(database_url)


async def test_every_trophy_is_erased_with_its_holder(store, scribe, database_url):
    await record_review(store.database, await scribe.finished(ANN, BOB), MARKS, {0: ["comeback"]})
    await tournament(store, 1, [ANN, DEV], ANN)
    await store.standings.organising.end_season(GUILD, 1, NOW, channel_id=1)
    rows = await all_rows(database_url)
    assert all(str(ANN.user_id) in repr(rows[table]) for table in ("titles", "feats", "tournament_results"))
    for person in (ANN, DEV):
        await store.erasure.erase_person(person.user_id)
        assert str(person.user_id) not in repr(await all_rows(database_url))


async def test_recent_accuracy_is_of_ten_judged_games_beside_the_ten_before(store, scribe):
    forms = []
    for number, accuracy in enumerate([0.1] + [0.6] * 10 + [0.9] * 10):
        await record_review(
            store.database, await scribe.finished(ANN, BOB, at=NOW + number), [Marks(accuracy, 5, 0)] * 2
        )
        forms.append((await store.standings.career(GUILD, "pigs", ANN.user_id, 0)).form)
    await record_review(store.database, await scribe.finished(ANN, BOB, at=NOW + 99, coach=True), MARKS)
    assert (forms[9], forms[10]) == (None, pytest.approx((0.6, 0.1, 1)))
    assert (await store.standings.career(GUILD, "pigs", ANN.user_id, 0)).form == pytest.approx((0.9, 0.6, 10))


async def test_highlights_are_shared_by_the_level_and_leave_out_the_unlisted_and_other_times(store, scribe):
    eve, flo = Person(5, "Eve"), Person(6, "Flo")
    assert await store.standings.highlights(GUILD, NOW, NOW + 10) == Highlights([], [], [], [])
    await scribe.finished(eve, flo, turn=[SIXTY], at=NOW - 1)
    await scribe.finished(eve, flo, turn=[SIXTY], at=NOW + 10)
    await scribe.finished(eve, flo, turn=[SIXTY], guild=OTHER_GUILD)
    for winner, loser, turn, lowest in [(ANN, BOB, TWENTY, 0.031), (CLEO, DEV, FIVE, 0.033), (flo, eve, SIXTY, 0.01)]:
        table = await scribe.finished(winner, loser, turn=[turn])
        await record_review(store.database, table, [Marks(1, 1, 0, lowest), MARKS[0]])
    await store.standings.organising.unlist(GUILD, flo.user_id)
    assert await store.standings.highlights(GUILD, NOW, NOW + 10) == Highlights(
        most_wins=[Leaders("", 1, [ANN, CLEO])],
        biggest_climb=[Leaders("pigs", 8, [ANN, CLEO])],
        best_turn=[Leaders("pigs", 20, [ANN])],
        comeback=[Leaders("", 0.031, [ANN, CLEO])],
    )


async def test_an_upgrade_gives_earlier_seasons_the_titles_that_they_would_get_now(store, scribe, database_url):
    for guild in (GUILD, OTHER_GUILD):
        for season in (1, 2):
            for winner, loser in [(ANN, BOB), (BOB, CLEO), (DEV, CLEO), (ANN, BOB)][: 2 + season]:
                await scribe.finished(winner, loser, guild=guild)
            await scribe.finished(BOB, ANN, kind="chickens", guild=guild)
            await store.standings.organising.unlist(OTHER_GUILD, ANN.user_id)
            await store.standings.organising.end_season(guild, season, NOW)
        await scribe.finished(CLEO, ANN, guild=guild)
    awarded = (await all_rows(database_url))["titles"]
    migration = import_module("bot.storage.migrations.versions.0009_titles_and_feats")

    def award_again(connection):
        connection.execute(titles.delete())
        with Operations.context(MigrationContext.configure(connection)):
            migration.award_earlier_titles()

    async with store.database.write() as connection:
        await connection.run_sync(award_again)
    assert (await all_rows(database_url))["titles"] == awarded
    assert len({(row.guild_id, row.season, row.kind, row.sort) for row in awarded}) == 16
