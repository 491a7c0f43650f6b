"""Pigs gains a house rule, or a second version, and everything that was stored before still opens."""

import asyncio
import json
import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from bot import catalog
from bot.games.pigs import Pigs
from bot.games.rules import ROLL, Verb
from bot.games.versions import for_rules
from bot.storage.games import Unreadable
from bot.storage.shards import Shards
from bot.storage.standings.rows import Marks
from bot.storage.standings.totals import record_review
from bot.storage.store import Store
from bot.strategy.cache import SolutionCache
from bot.tables import record
from bot.tables.options import Options
from bot.tables.requests import Play, TimeUp, carry_out, clock_key
from bot.tables.seating import Join
from bot.tables.table import Phase, Table
from tests.support.changed_rules import PigsWithAHouseRule, SecondPigs, add_second_version, catalog_with
from tests.support.database_contents import all_rows, audit, opened, run_sql
from tests.support.records import FOLDER, KEPT_RECORDS
from tests.support.stored_games import ANN, BOB, CLEO, FIVE, GUILD, NOW, Move, StartInSeatOrder, new_setup

KEPT_DATABASES = sorted((FOLDER.parent / "databases").glob("*.db"))
EVERY_SERVER = Shards([0], 1)
every_change = pytest.mark.parametrize(
    "changed", [catalog_with(PigsWithAHouseRule()), catalog_with(SecondPigs())], ids=["house rule", "second version"]
)


def without_rules(table):
    return table._replace(setup=replace(table.setup, rules=(table.rules.key, table.rules.version)))


async def played_by(rules, store):
    """A game that has just begun, with the standard options."""
    options = (await store.servers.preferences(GUILD)).options(rules)
    setup = replace(new_setup(7), rules=rules, options=options)
    change = carry_out(Table(setup), NOW, Join(ANN), Join(BOB), StartInSeatOrder())
    await store.games.create(change)
    return change.table


@every_change
@pytest.mark.parametrize("file", KEPT_RECORDS, ids=lambda file: file.stem)
def test_every_kept_record_verifies_as_before(changed, file):
    before, after = (record.verify(file.read_bytes(), rules) for rules in (catalog.RULES, changed))
    assert without_rules(after) == without_rules(before)


@every_change
@pytest.mark.parametrize("file", KEPT_DATABASES, ids=lambda file: file.stem)
async def test_every_kept_database_opens_as_before_and_plays_on(changed, file):
    copy = shutil.copyfile(file, "copy.db")
    before = await audit(copy)
    async with opened(copy) as unchanged:
        store = Store(unchanged.database, changed)
        for game_id, game in before.items():
            loaded = await store.games.load(game_id)
            table = loaded.table
            assert without_rules(table) == without_rules(game.table)
            if table.phase is Phase.PLAYING:
                roll = Play(table.in_turn.user_id, table.version, Verb.ROLL)
                move = roll if table.format.takes_turns else TimeUp(clock_key(table))
                await store.games.append(table, carry_out(table, NOW, move))
            elif table.state:
                exported = record.export(loaded.empty, loaded.entries)
                assert json.loads(exported)["moves"] == json.loads(record.export(game.empty, game.entries))["moves"]
                if file.stem != "v4":  # whose throws were chosen, and so do not follow from their secrets
                    assert record.verify(exported, changed).state == table.state
        options = (await store.servers.preferences(GUILD)).options(changed["pigs"])
        assert options.target in changed["pigs"].targets
    assert (await audit(copy)).keys() == before.keys()


@every_change
async def test_a_new_game_gets_the_new_rules_and_waits_out_a_return_to_the_old_code(store, changed):
    newer = Store(store.database, changed)
    table = await played_by(changed["pigs"], newer)
    assert table.current.scores != (0, 0)
    with pytest.raises(Unreadable):
        await store.games.load(table.id)
    assert await store.games.set_aside(table.id, NOW)
    assert await store.games.restore_set_aside(EVERY_SERVER) == []
    assert await store.directory.to_resume(EVERY_SERVER) == []

    assert await newer.games.restore_set_aside(EVERY_SERVER) == [table.id]
    assert (await newer.games.load(table.id)).table == table


def test_each_version_has_its_own_strategy_and_the_newest_is_the_default(monkeypatch, tmp_path):
    add_second_version(monkeypatch)
    with closing(SolutionCache(tmp_path, build=False)) as cache:
        strategies = catalog.strategies(cache)
    assert [for_rules(strategies, rules).rules.version for rules in (Pigs(), SecondPigs())] == [1, 2]
    assert (strategies.keys(), strategies["pigs"].rules.version) == (catalog.RULES.keys(), 2)


def test_a_rematch_keeps_only_the_options_that_the_newest_rules_offer():
    options = Options(50, frozenset({"piggyback"}), timer=30, coach=True)
    assert options.carried_over(SecondPigs()) == Options(200, frozenset(), timer=30, coach=True)
    assert options.carried_over(PigsWithAHouseRule()) == options


class TestRestoring:
    async def test_a_game_resumes_in_its_free_channel_as_if_nothing_had_happened(self, store, scribe, database_url):
        table = await scribe.write(await scribe.running(ANN, BOB), Move(ROLL.token, FIVE))
        before = await all_rows(database_url)
        await store.games.set_aside(table.id, NOW)
        assert [await store.games.restore_set_aside(EVERY_SERVER) for _ in range(2)] == [[table.id], []]
        assert await all_rows(database_url) == before

    async def test_a_click_restores_it_too(self, store, scribe):
        table = await scribe.running(ANN, BOB, channel=7)
        await store.games.set_aside(table.id, NOW)
        assert (await store.games.load(table.id)).table == table
        assert await store.directory.live_in_channel(7) == table.id

    async def test_the_newest_game_gets_the_channel_and_the_others_end(self, store, scribe, database_url):
        tables = []
        for begin in (scribe.lobby, scribe.running, scribe.running):
            tables.append(await begin(ANN, BOB, channel=7))
            await store.games.set_aside(tables[-1].id, NOW)
        await store.games.restore_set_aside(EVERY_SERVER)
        games = await audit(database_url)
        assert [games[table.id].table.phase for table in tables] == [Phase.CLOSED, Phase.STOPPED, Phase.PLAYING]
        assert sorted(await store.directory.to_resume(EVERY_SERVER)) == [table.id for table in tables]
        stopped = games[tables[1].id]
        assert record.verify(record.export(stopped.empty, stopped.entries), catalog.RULES).phase is Phase.STOPPED

    async def test_two_processes_may_restore_at_once(self, store, scribe):
        table = await scribe.running(ANN, BOB, channel=7)
        await store.games.set_aside(table.id, NOW)
        await scribe.lobby(CLEO, channel=7)
        loaded = await asyncio.gather(*(store.games.load(table.id) for _ in range(3)))
        assert {(game.table.phase, game.table.length) for game in loaded} == {(Phase.STOPPED, table.length + 1)}

    async def test_another_shards_game_is_left_to_it(self, store, scribe):
        table = await scribe.running(ANN, BOB)
        await store.games.set_aside(table.id, NOW)
        own = (GUILD >> 22) % 2
        assert [await store.games.restore_set_aside(Shards([shard], 2)) for shard in (1 - own, own)] == [[], [table.id]]

    @pytest.mark.parametrize(("others", "phase"), [([BOB], Phase.FINISHED), ([BOB, CLEO], Phase.PLAYING)])
    async def test_someone_who_was_forgotten_meanwhile_is_out(self, store, scribe, database_url, others, phase):
        table = await scribe.running(ANN, *others)
        await store.games.set_aside(table.id, NOW)
        await store.erasure.erase_person(ANN.user_id)
        await store.games.restore_set_aside(EVERY_SERVER)
        restored = (await audit(database_url))[table.id].table
        assert (restored.phase, restored.current.out) == (phase, (0,))

    async def test_a_finished_game_keeps_awaiting_its_review_and_scorepad(self, store, scribe):
        table = await scribe.finished(ANN, BOB)
        assert not await store.games.set_aside(table.id, NOW)
        assert (
            await store.directory.to_review(EVERY_SERVER) == await store.directory.to_resume(EVERY_SERVER) == [table.id]
        )

    async def test_a_review_that_the_first_release_dropped_is_awaited_again(self, store, scribe, database_url):
        reviewed, dropped = [await scribe.finished(ANN, BOB) for _ in range(2)]
        await record_review(store.database, reviewed, [Marks(None, 0, 0.0)] * 2)
        await run_sql(database_url, "UPDATE games SET awaits_pad = false, awaits_review = false")
        assert [await store.games.restore_set_aside(EVERY_SERVER) for _ in range(2)] == [[dropped.id], []]
        assert (
            await store.directory.to_review(EVERY_SERVER)
            == await store.directory.to_resume(EVERY_SERVER)
            == [dropped.id]
        )
