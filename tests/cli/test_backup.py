import asyncio
import stat

from tests.support.busy_games import busy_players
from tests.support.database_contents import audit
from tests.support.program import trotter


async def test_a_backup_taken_while_games_are_written_replays_whole(database_url, tmp_path):
    file = tmp_path / "backups" / "monday.db"
    file.parent.mkdir()
    async with busy_players() as players:
        players.start(database_url, seeds=[1])
        for _ in range(200):
            await players.next("shown")
        shown_before = players.reported("shown")
        backing_up = asyncio.create_task(trotter("backup", file, DATABASE_URL=database_url))
        while not backing_up.done():
            await players.next("shown")
    backup = backing_up.result()
    assert backup.status == 0
    assert f"to {file}" in backup.out
    assert list(file.parent.iterdir()) == [file]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    games = await audit(file)
    assert all(games[shown["game"]].table.length >= shown["length"] for shown in shown_before)


async def test_a_missing_database_is_reported_and_not_created(tmp_path):
    backup = await trotter("backup", "monday.db")
    assert backup.status == 1
    assert "There is no file trotter.db" in backup.err
    assert list(tmp_path.iterdir()) == []


async def test_a_database_in_a_folder_that_cannot_be_entered_is_named_as_the_trouble(tmp_path):
    (tmp_path / "data").mkdir(mode=0)
    backup = await trotter("backup", "monday.db", DATABASE_URL="data/trotter.db", unprivileged=True)
    (tmp_path / "data").chmod(0o700)
    assert backup.status == 1
    assert "data/trotter.db: Permission denied" in backup.err
