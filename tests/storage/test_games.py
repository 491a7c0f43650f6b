import asyncio

import pytest

from bot.storage.engines.database import Conflict, StorageError
from bot.storage.games import Unreadable
from bot.storage.move_log import LARGEST_BATCH
from bot.tables.players import Person
from bot.tables.requests import Play, carry_out
from bot.tables.seating import Abandon, Join, Leave
from bot.tables.table import Phase, Table
from tests.support.database_contents import all_rows, run_sql
from tests.support.stored_games import ANN, BOB, CLEO, COMPUTER, FIVE, NOW, TWENTY, Move, new_setup

ROLL = Move("roll", FIVE)


async def reloaded(store, table):
    return (await store.games.load(table.id)).table


@pytest.mark.parametrize("kind", ["pigs", "chickens"])
async def test_a_game_loads_as_it_was_after_every_move(store, scribe, kind):
    table = await scribe.running(ANN, CLEO, kind=kind, target={"pigs": 50, "chickens": 1000}[kind])
    while table.live:
        verb = [action.verb for action in table.actions if action.keep == table.keep][-1]
        table = await scribe.write(table, Play(table.in_turn.user_id, table.version, verb))
        assert await reloaded(store, table) == table
    assert table.phase is Phase.FINISHED


async def test_a_lobby_keeps_its_options_secret_computers_and_times(store, scribe):
    table = await scribe.lobby(ANN, COMPUTER, target=200, coach=True)
    table = await scribe.write(table, Join(BOB), at=NOW + 0.125)
    stored = await store.games.load(table.id)
    assert stored.table == table
    assert [entry.at for entry in stored.entries] == [NOW, NOW, NOW + 0.125]


async def test_someone_who_comes_back_under_a_new_name_is_stored_under_it(store, scribe):
    table = await scribe.write(await scribe.lobby(ANN, BOB), Leave(BOB.user_id))
    await scribe.write(table, Join(Person(BOB.user_id, "Robert'); --")))
    assert [player.name for player in (await reloaded(store, table)).seated] == ["Ann", "Robert'); --"]


async def test_an_unknown_game_is_none(store):
    assert await store.games.load(2**63 - 1) is None


async def test_a_channel_has_one_live_game_and_is_free_once_that_ends(store, scribe, database_url):
    first = await scribe.lobby(ANN, channel=7)
    before = await all_rows(database_url)
    with pytest.raises(Conflict):
        await scribe.lobby(BOB, channel=7, kind="chickens")
    assert await all_rows(database_url) == before

    await scribe.write(first, Abandon())
    second = await scribe.lobby(BOB, channel=7)
    assert await store.directory.live_in_channel(7) == second.id


async def test_of_many_starts_at_once_in_a_channel_one_succeeds(scribe):
    outcomes = await asyncio.gather(*(scribe.lobby(ANN, channel=7) for _ in range(8)), return_exceptions=True)
    assert sorted(type(outcome).__name__ for outcome in outcomes) == ["Conflict"] * 7 + ["Table"]


@pytest.mark.parametrize(
    "late",
    [[Move("roll", TWENTY)], [ROLL, ROLL], [Leave(BOB.user_id, confirmed=True)], [Abandon()]],
    ids=["a move", "two moves", "a result", "a stop"],
)
async def test_a_second_writer_gets_a_conflict_and_leaves_nothing(store, scribe, database_url, late):
    stale = await scribe.running(ANN, BOB)
    current = await scribe.write(stale, ROLL)
    before = await all_rows(database_url)
    with pytest.raises(Conflict):
        await scribe.write(stale, *late)
    assert await all_rows(database_url) == before
    assert await store.games.has_moved_on(stale)
    assert not await store.games.has_moved_on(current)


async def test_a_late_join_does_not_overwrite_the_one_who_got_the_seat(store, scribe):
    stale = await scribe.lobby(ANN)
    current = await scribe.write(stale, Join(BOB))
    with pytest.raises(Conflict):
        await scribe.write(stale, Join(CLEO))
    assert await reloaded(store, stale) == current


async def test_moves_that_arrive_together_share_commits(store, scribe, monkeypatch):
    tables = [await scribe.running(ANN, BOB) for _ in range(LARGEST_BATCH + 2)]
    commits, execute = [], store.database.execute_bare
    monkeypatch.setattr(store.database, "execute_bare", lambda *statement: commits.append(1) or execute(*statement))
    moved = await asyncio.gather(*(scribe.write(table, ROLL) for table in tables))
    assert len(commits) == 2
    assert [await reloaded(store, table) for table in tables] == moved


async def test_one_conflict_in_a_shared_commit_fails_only_its_own_move(store, scribe):
    tables = [await scribe.running(ANN, BOB) for _ in range(5)]
    earlier = await scribe.write(tables[2], Move("roll", TWENTY))
    outcomes = await asyncio.gather(*(scribe.write(table, ROLL) for table in tables), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [Table, Table, Conflict, Table, Table]
    assert [await reloaded(store, table) for table in tables] == [*outcomes[:2], earlier, *outcomes[3:]]


async def test_of_two_moves_for_one_place_in_a_shared_commit_the_first_stands(store, scribe):
    table = await scribe.running(ANN, BOB)
    rivals = (scribe.write(table, ROLL), scribe.write(table, Move("roll", TWENTY)))
    first, second = await asyncio.gather(*rivals, return_exceptions=True)
    assert isinstance(second, Conflict)
    assert await reloaded(store, table) == first


@pytest.mark.parametrize("order", [1, -1], ids=["the first", "the second"])
async def test_a_caller_that_is_cancelled_does_not_take_other_moves_with_it(store, scribe, order):
    tables = [await scribe.write(await scribe.running(ANN, BOB), ROLL) for _ in range(2)]
    cancelled, kept = [asyncio.create_task(scribe.write(table, ROLL)) for table in tables][::order]
    await asyncio.sleep(0)
    cancelled.cancel()
    moved = await kept
    assert await reloaded(store, moved) == moved


async def test_a_failed_commit_fails_all_its_moves_and_later_ones_go_through(store, scribe, database_url):
    tables = [await scribe.running(ANN, BOB) for _ in range(3)]
    await run_sql(database_url, "ALTER TABLE moves RENAME TO away")
    outcomes = await asyncio.gather(*(scribe.write(table, ROLL) for table in tables), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [StorageError] * 3
    await run_sql(database_url, "ALTER TABLE away RENAME TO moves")
    moved = await scribe.write(tables[0], ROLL)
    assert await reloaded(store, moved) == moved


async def test_an_error_never_quotes_the_row_with_its_secret(store):
    setup = new_setup(1)
    object.__setattr__(setup, "channel_id", None)
    with pytest.raises(StorageError, match="channel_id") as failure:
        await store.games.create(carry_out(Table(setup), NOW, Join(ANN)))
    assert setup.secret.hex()[:16] not in str(failure.value)
    assert failure.value.__suppress_context__


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE moves SET outcome = 'wings' WHERE action = 'roll'",
        "UPDATE moves SET cause = 'fate'",
        "DELETE FROM moves WHERE sequence = 1",
        "DELETE FROM moves",
        "DELETE FROM players",
        "UPDATE games SET kind = 'chess'",
        "UPDATE games SET rules_version = 99",
        "UPDATE games SET options = '[]'",
        "UPDATE games SET options = '{'",
        "UPDATE games SET secret = 'short'",
    ],
)
async def test_a_damaged_game_is_unreadable_and_setting_it_aside_frees_its_channel(store, scribe, database_url, damage):
    table = await scribe.write(await scribe.running(ANN, BOB, channel=7), ROLL)
    await run_sql(database_url, damage)
    with pytest.raises(Unreadable, match=f"game {table.id} in channel 7"):
        await store.games.load(table.id)
    assert [await store.games.set_aside(table.id, NOW) for _ in range(2)] == [True, False]
    assert await store.directory.live_in_channel(7) is None


async def test_a_nudge_is_granted_once_a_turn_and_only_for_the_latest_table(store, scribe):
    first_turn = await scribe.running(ANN, BOB)
    assert sorted(await asyncio.gather(*(store.games.claim_nudge(first_turn) for _ in range(3)))) == [0, 0, 1]
    second_turn = await scribe.write(first_turn, ROLL, Move("stay"))
    latest = await scribe.write(second_turn, ROLL)
    assert not await store.games.claim_nudge(second_turn)
    assert await store.games.claim_nudge(latest)
