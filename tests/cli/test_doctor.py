import pytest

from tests.support.postgres import PASSWORD
from tests.support.program import trotter
from tests.support.stand_in_discord import TOKEN, WRONG_TOKEN, stand_in_discord
from tests.support.stored_games import ANN, Scribe


def verdicts(program):
    return [" ".join(line.partition(":")[0].split()) for line in program.out.splitlines()]


async def test_all_is_well_and_the_bot_does_not_go_online(store, database_url):
    await Scribe(store).lobby(ANN)
    async with stand_in_discord() as discord:
        doctor = await trotter("doctor", discord=discord, DISCORD_TOKEN=TOKEN, DATABASE_URL=database_url)
    assert (doctor.status, verdicts(doctor)) == (0, ["ok settings", "ok database", "ok token"])
    assert "live games: 1;" in doctor.out
    assert "'Trotter'" in doctor.out
    assert discord.identified.empty()
    assert discord.registered.empty()


async def test_offline_it_needs_no_token_creates_nothing_and_warns_a_dyno(tmp_path):
    doctor = await trotter("doctor", "--offline", DYNO="run.1")
    assert (doctor.status, verdicts(doctor)) == (0, ["ok settings", "warn database", "ok database", "skip token"])
    assert list(tmp_path.iterdir()) == []


async def test_every_failure_is_reported_at_once_with_its_cure(postgres_url):
    url = postgres_url.replace(PASSWORD, f"not-{PASSWORD}")
    doctor = await trotter("doctor", LOG_LEVEL="loud", SHARD_IDS="0", DATABASE_URL=url)
    assert (doctor.status, verdicts(doctor)) == (1, ["FAIL settings"] * 2 + ["FAIL database", "FAIL token"])
    cures = ["one of DEBUG", "needs SHARD_COUNT", "user, password and sslmode", "Reset Token"]
    assert all(cure in line for cure, line in zip(cures, doctor.out.splitlines(), strict=True))


@pytest.mark.parametrize(
    ("token", "listening", "cure"),
    [(WRONG_TOKEN, True, "Reset Token"), (TOKEN, False, "network"), (TOKEN, True, "Interactions Endpoint URL")],
    ids=["a rejected token", "no network", "commands sent elsewhere"],
)
async def test_trouble_with_discord_is_told_apart(token, listening, cure):
    async with stand_in_discord(listening=listening) as discord:
        discord.interactions_endpoint = "https://example.invalid/interactions"
        doctor = await trotter("doctor", discord=discord, DISCORD_TOKEN=token)
    assert (doctor.status, verdicts(doctor)) == (1, ["ok settings", "ok database", "FAIL token"])
    assert cure in doctor.out


async def test_a_folder_that_cannot_be_entered_fails(tmp_path):
    (tmp_path / "data").mkdir(mode=0)
    doctor = await trotter("doctor", "--offline", DATABASE_URL="data/trotter.db", unprivileged=True)
    (tmp_path / "data").chmod(0o700)
    assert (doctor.status, verdicts(doctor)) == (1, ["ok settings", "FAIL database", "skip token"])
    assert "Let this user write" in doctor.out
