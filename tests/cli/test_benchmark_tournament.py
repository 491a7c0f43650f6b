from bot.benchmark.parts import tournament
from bot.benchmark.plan import Plan
from bot.benchmark.scratch import sqlite_file


async def test_a_whole_tournament_is_measured(solved_cache):
    [report] = await tournament.measure(Plan({"SQLite": sqlite_file}, solved_cache, 0.06), lambda _share: None)
    [row] = (dict(zip(report.columns, row, strict=True)) for row in report.rows)
    assert (row["Entrants"], row["First matches"]) == (4, 2)
