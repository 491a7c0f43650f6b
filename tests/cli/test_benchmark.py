import asyncio
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace

import asyncpg
import pytest
import sqlalchemy as sa

from bot import catalog
from bot.__main__ import main
from bot.benchmark import resident
from bot.benchmark.bench import open_bench
from bot.benchmark.fixtures import FIRST_ID, year_of_games
from bot.benchmark.report import Report, percentile
from bot.benchmark.scratch import PREFIX, sqlite_file
from bot.benchmark.scripts import people, usual_options
from bot.benchmark.seeding import seed
from bot.benchmark.traffic import Traffic
from bot.errors import Fatal
from bot.storage import schema
from bot.storage.schema.totals import feats
from bot.storage.standings.history import Bookmark, Direction
from bot.tables.log import replay
from bot.tables.players import Player
from bot.tables.requests import Change
from bot.tables.table import Table
from bot.ui.features.standings.leaderboard import PERIODS
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Screen
from tests.support.forked import environment

on_linux = pytest.mark.skipif(not resident.STATUS.exists(), reason="memory is only measured on Linux")


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """Where temporary folders go."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def benchmark(solved_cache, monkeypatch, capsys):
    """Runs the command, and returns its tables by title, each as a list of rows by column."""
    monkeypatch.setenv("CACHE_DIR", str(solved_cache))
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # pytest keeps its own Ctrl-C
    monkeypatch.setattr("bot.cli.benchmark.start_logging", lambda _: None)

    def run(*words):
        assert main(["benchmark", "--scale", "0.002", *words]) == 0
        tables = {}
        for section in capsys.readouterr().out.split("### ")[1:]:
            title, _, header, _, *rows = section.strip().splitlines()
            tables[title] = [dict(zip(cells(header), cells(row), strict=True)) for row in rows]
        return tables

    return run


def cells(line):
    return line.removeprefix("| ").removesuffix(" |").split(" | ")


def column(rows, *names):
    return [" ".join(row[name] for name in names) for row in rows]


def ask(url, query):
    async def fetch():
        connection = await asyncpg.connect(url)
        try:
            return [tuple(row) for row in await connection.fetch(query)]
        finally:
            await connection.close()

    return asyncio.run(fetch())


def benchmark_schemas(url):
    return ask(url, f"SELECT nspname FROM pg_namespace WHERE nspname LIKE '{PREFIX}%'")


async def every_row(database):
    async with database.read() as connection:
        return {
            table.name: [tuple(row) for row in await connection.execute(sa.select(table).order_by(*table.primary_key))]
            for table in schema.metadata.sorted_tables
        }


def test_moves_are_measured_for_each_game_and_number_of_tables(benchmark):
    (rows,) = benchmark("moves").values()
    assert column(rows, "Engine", "Game", "Tables") == [
        f"SQLite {kind.title()} {tables}" for kind in catalog.RULES for tables in (1, 2)
    ]


def test_every_stay_of_a_party_is_measured(benchmark):
    assert column(benchmark("party")["Parties"], "Parties", "People in each", "Stays") == ["1 2 4", "5 2 20"]


def test_every_server_gets_its_morning_post_while_play_is_measured(benchmark):
    posts, play = benchmark("mornings").values()
    assert (column(posts, "Servers"), column(play, "When")) == (["20"], ["Before 09:00", "During the posts"])


def test_every_command_is_measured_on_both_engines(benchmark, postgres_url):
    tables = benchmark("history", "--postgres", postgres_url)
    standings, moves, sizes = tables.values()
    assert next(iter(tables)) == "Standings with 200 games among 10 members"
    commands = [name.split("`")[1] for name in column(standings, "Command")]
    assert commands == ["/leaderboard"] * 2 * len(PERIODS) + ["/stats"] * 2 + ["/history"] * 4 + ["/odds"]
    assert column(moves, "Stored games") == ["0", "200", "200"] * 2
    assert column(sizes, "Engine") == ["SQLite", "PostgreSQL"]


def test_start_up_loads_every_stored_game(benchmark):
    assert column(benchmark("startup")["Start-up with 20 live games"], "Engine", "Games loaded") == ["SQLite 20"]


@on_linux
def test_memory_grows_as_solutions_are_loaded(benchmark):
    stages, costs = benchmark("memory").values()
    start, usual, every = (float(size.removesuffix(" MB")) for size in column(stages, "Resident"))
    assert start < usual < every
    assert column(costs, "Counted over") == ["2"] * (len(catalog.RULES) + 1)


@on_linux
def test_finished_games_leave_no_table_or_scorepad_in_memory(benchmark):
    (rows,) = benchmark("endurance").values()
    assert column(rows, "Finished games", "Tables held", "Scorepads held") == [f"{n} 0 0" for n in (4, 8, 12, 16, 20)]


def test_memory_is_skipped_where_it_cannot_be_read(benchmark, monkeypatch, tmp_path):
    monkeypatch.setattr(resident, "STATUS", tmp_path / "missing")
    assert benchmark("memory", "endurance") == {}


def test_it_leaves_no_file_behind_and_ignores_database_url(benchmark, temporary, monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "sqlite:///real.db")
    assert benchmark("moves")
    assert list(tmp_path.rglob("*")) == [temporary]


def test_a_database_that_holds_data_is_left_as_it_was(benchmark, postgres_url):
    ask(postgres_url, "CREATE TABLE games AS SELECT 7 AS id")
    (rows,) = benchmark("moves", "--postgres", f"{postgres_url}?options=-csearch_path%3Dpublic").values()
    assert column(rows, "Engine").count("PostgreSQL") == 2 * len(catalog.RULES)
    assert ask(postgres_url, "SELECT * FROM games") == [(7,)]
    assert ask(postgres_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("games",)]
    assert benchmark_schemas(postgres_url) == []


@on_linux
def test_an_interrupted_run_cleans_up(postgres_url, temporary, solved_cache):
    command = [sys.executable, "-m", "bot", "benchmark", "endurance", "--postgres", postgres_url]
    variables = environment(TMPDIR=str(temporary), CACHE_DIR=str(solved_cache))
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Measuring"))
        process.terminate()
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert (benchmark_schemas(postgres_url), list(temporary.iterdir())) == ([], [])


@pytest.mark.parametrize(
    ("words", "cause"),
    [("speed", "not one of moves"), *((f"--scale {share}", "above 0 and at most 1") for share in (0, 2, "nan", "x"))],
)
def test_bad_options_are_refused(capsys, words, cause):
    with pytest.raises(SystemExit):
        main(["benchmark", *words.split()])
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(("url", "cause"), [("trotter.db", "takes a PostgreSQL URL"), ("", "not a database URL")])
def test_only_postgresql_can_be_named(capsys, url, cause):
    assert main(["benchmark", "--postgres", url]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.usefixtures("benchmark")
def test_a_database_that_cannot_be_used_is_reported_before_any_measurement(postgres_url, capsys):
    assert main(["benchmark", "--postgres", f"{postgres_url}_missing"]) == 1
    out, err = capsys.readouterr()
    assert (out, "does not exist" in err) == ("", True)


async def test_seeding_leaves_the_rows_that_playing_would(database_url, solved_cache):
    async with open_bench(database_url, solved_cache) as bench:
        bench.load_solved_tables()
        strategies, members = list(bench.strategies.values()), people(*range(1, 7))
        fixtures = year_of_games(strategies, 12, FIRST_ID, members, now=1_800_000_000)
        await seed(bench.services.store.database, bench.strategies, fixtures)
        seeded = await every_row(bench.services.store.database)
    async with sqlite_file() as url, open_bench(url, solved_cache) as bench:
        bench.load_solved_tables()
        for fixture in fixtures:
            await store_as_played(bench, fixture)
        played = await every_row(bench.services.store.database)
    assert len(played["games"]) == 12
    del played["feats"]  # each needs a review of its own, and no benchmark reads them
    for name, rows in played.items():
        assert seeded[name] == [tuple(map(allowing_for_rounding, row)) for row in rows], name


def allowing_for_rounding(value):
    return pytest.approx(value, abs=1e-6) if isinstance(value, float) else value


async def store_as_played(bench, fixture):
    store, script = bench.services.store, fixture.script
    setup = replace(script.table.setup, id=fixture.id, guild_id=fixture.guild_id, channel_id=fixture.channel_id)
    players = tuple(Player(*person) for person in fixture.cast)
    *earlier, last = (entry._replace(at=fixture.at) for entry in script.entries)
    before = replay(Table(setup, players), earlier)
    await store.games.create(Change(before, tuple(earlier), tuple(range(len(players)))))
    await store.games.append(before, Change(replay(before, [last]), (last,), ()))
    await store.placements.save_scorepad(fixture.id, fixture.channel_id, final=True)
    await bench.reviews_done()


async def test_every_move_that_is_counted_is_committed_without_the_bot_token(database_url, solved_cache):
    count = sa.select(sa.func.count()).where(schema.moves.c.action.not_in(["join", "start"]))
    async with open_bench(database_url, solved_cache) as bench, bench.services.store.database.read() as connection:
        bench.load_solved_tables()
        traffic = await Traffic.begin(bench, list(catalog.RULES), 4)
        stored, requests = await connection.scalar(count), len(bench.discord.token_requests)
        run = await traffic.run(500)
        assert len(run.latencies) == await connection.scalar(count) - stored == 500
        assert await connection.scalar(sa.select(sa.func.count()).where(~schema.LIVE)) == run.games_ended > 0
        assert bench.discord.refusals == 0
        redrawn_for_a_feat = await connection.scalar(sa.select(sa.func.count(feats.c.game_id.distinct())))
        assert len(bench.discord.token_requests) - requests <= redrawn_for_a_feat


async def test_a_refusal_spoils_a_run_but_a_deferred_answer_does_not(sqlite_url, solved_cache):
    async def slow(reply):
        await reply.defer()
        await reply.post(Screen("At last"))

    async with open_bench(sqlite_url, solved_cache) as bench:
        (stranger,) = people(7)
        await bench.command(1, 1, stranger, slow)
        bench.require_no_refusals()
        rules = catalog.RULES["pigs"]
        await bench.click(await bench.start_game(rules, usual_options(rules), 1), stranger, Control.JOIN)
        with pytest.raises(Fatal, match="refused 1 "):
            bench.require_no_refusals()


@pytest.mark.parametrize(
    ("player", "index"), [(None, "COVERING INDEX games_by_guild"), (7, "COVERING INDEX results_by_user")]
)
@pytest.mark.parametrize("direction", Direction)
async def test_sqlite_seeks_a_page_of_history_in_the_index_made_for_it(
    sqlite_url, solved_cache, player, index, direction
):
    async with open_bench(sqlite_url, solved_cache) as bench:
        store, sent = bench.services.store, []
        sa.event.listen(
            store.database.engine.sync_engine, "before_cursor_execute", lambda *call: sent.append(call[2:4])
        )
        await store.standings.history(FIRST_ID, Bookmark(direction, 1), "pigs", player)
        statement, values = next(call for call in sent if "FROM jobs" not in call[0])
        async with store.database.read() as connection:
            plan = await connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", values)
    search = plan.first().detail
    assert index in search
    assert ("<" if direction is Direction.OLDER else ">") in search


def test_a_percentile_is_a_value_that_was_measured():
    assert [percentile(range(200, 0, -1), share) for share in (0.5, 0.99, 1)] == [100, 198, 200]


def test_a_report_is_a_markdown_table():
    assert str(Report("Moves", ["Game", "Tables"], [["Pigs", 1000]])).splitlines() == [
        "### Moves", "", "| Game | Tables |", "|---|---|", "| Pigs | 1,000 |",
    ]  # fmt: skip
