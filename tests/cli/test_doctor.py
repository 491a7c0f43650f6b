import re
import shutil
import ssl
from types import SimpleNamespace

import discord as discord_py
import pytest
from yarl import URL

from bot import __version__
from bot.ui.connection.install import check_installation
from bot.ui.kit.permissions import invite_link
from tests.support.certificates import write_certificate
from tests.support.database_faults import zero_a_page
from tests.support.old_databases import V4
from tests.support.postgres import PASSWORD
from tests.support.program import started, trotter
from tests.support.stand_in_discord import TOKEN, WRONG_TOKEN, stand_in_discord
from tests.support.stored_games import ANN, Scribe

USUAL_INSTALLS = ["ok server install", "note user install"]
LAST_CHECKS = ["warn privacy policy", "ok clock"]


def verdicts(program):
    version, *lines = program.out.splitlines()
    assert version == f"ok    version: Trotter {__version__}"
    return [" ".join(line.partition(":")[0].split()) for line in lines]


async def test_all_is_well_and_the_bot_does_not_go_online(store, database_url):
    await Scribe(store).lobby(ANN)
    async with stand_in_discord() as discord:
        doctor = await trotter("doctor", discord=discord, DISCORD_TOKEN=TOKEN, DATABASE_URL=database_url)
    backups = "ok backups" if database_url.startswith("sqlite") else "note backups"
    assert verdicts(doctor) == ["ok settings", "ok database", backups, "ok token", *USUAL_INSTALLS, *LAST_CHECKS]
    assert doctor.status == 0
    assert "live games: 1;" in doctor.out
    assert "'Trotter'" in doctor.out
    assert discord.identified.empty()
    assert discord.registered.empty()


async def test_offline_it_needs_no_token_creates_nothing_and_warns_a_dyno(tmp_path):
    doctor = await trotter("doctor", "--offline", DYNO="run.1", DATABASE_URL="trotter.db")
    assert (doctor.status, verdicts(doctor)[1:]) == (0, ["warn database", "ok database", "ok backups", "skip token"])
    by_default = await trotter("doctor", "--offline", DYNO="run.1")
    assert (by_default.status, verdicts(by_default)[1:]) == (1, ["FAIL database", "skip token"])
    assert list(tmp_path.iterdir()) == []


async def test_every_failure_is_reported_at_once_with_its_remedy(postgres_url):
    url = postgres_url.replace(PASSWORD, f"not-{PASSWORD}")
    doctor = await trotter("doctor", LOG_LEVEL="loud", SHARD_IDS="0", DATABASE_URL=url)
    assert (doctor.status, verdicts(doctor)) == (1, ["FAIL settings"] * 2 + ["FAIL database", "FAIL token"])
    remedies = ["one of DEBUG", "needs SHARD_COUNT", "user, password and sslmode", "Reset Token"]
    assert all(remedy in line for remedy, line in zip(remedies, doctor.out.splitlines()[1:], strict=True))


@pytest.mark.parametrize(
    ("token", "listening", "remedy"),
    [(WRONG_TOKEN, True, "Reset Token"), (TOKEN, False, "network"), (TOKEN, True, "Interactions Endpoint URL")],
    ids=["a rejected token", "no network", "commands sent elsewhere"],
)
async def test_trouble_with_discord_is_told_apart(token, listening, remedy):
    async with stand_in_discord(listening=listening) as discord:
        discord.interactions_endpoint = "https://example.invalid/interactions"
        doctor = await trotter("doctor", discord=discord, DISCORD_TOKEN=token)
    assert (doctor.status, verdicts(doctor)[:4]) == (1, ["ok settings", "ok database", "ok backups", "FAIL token"])
    assert remedy in doctor.out


async def test_a_folder_that_cannot_be_entered_fails(tmp_path):
    (tmp_path / "data").mkdir(mode=0)
    doctor = await trotter("doctor", "--offline", DATABASE_URL="data/trotter.db", unprivileged=True)
    (tmp_path / "data").chmod(0o700)
    assert (doctor.status, verdicts(doctor)) == (1, ["ok settings", "FAIL database", "skip token"])
    assert "Let this user write" in doctor.out


async def test_a_file_name_in_a_code_page_fails_and_no_other_file_is_called_ok(tmp_path):
    (tmp_path / ".env").write_bytes("DATABASE_URL=José.db\r\n".encode("cp850"))
    doctor = await trotter("doctor", "--offline")
    assert (doctor.status, verdicts(doctor)) == (1, ["FAIL settings", "skip database", "skip token"])
    assert "DATABASE_URL holds" in doctor.out


async def test_an_unreadable_line_fails(tmp_path):
    (tmp_path / ".env").write_text("DATABASE_URL: games.db")
    doctor = await trotter("doctor", "--offline")
    assert (doctor.status, verdicts(doctor), "Line 1" in doctor.out) == (1, ["FAIL settings"], True)


async def test_damage_fails_the_doctor_and_a_backup(tmp_path):
    zero_a_page(shutil.copyfile(V4, "trotter.db"))
    for program in (await trotter("doctor", "--offline"), await trotter("backup", "monday.db")):
        assert program.status == 1
        assert re.search("it is damaged.*restore your latest backup", program.out + program.err)
    assert not (tmp_path / "monday.db").exists()


@pytest.mark.parametrize(("error", "finding"), [(-600, "ahead of"), (600, "behind")])
async def test_a_privacy_policy_passes_and_a_wrong_clock_is_warned_about(error, finding):
    async with stand_in_discord() as discord:
        discord.application["privacy_policy_url"] = "https://example.invalid/privacy"
        discord.clock_ahead = error
        doctor = await trotter("doctor", discord=discord, DISCORD_TOKEN=TOKEN)
    assert (doctor.status, verdicts(doctor)[-2:]) == (0, ["ok privacy policy", "warn clock"])
    assert re.search(rf"is (59\d|60\d) s {finding} Discord's", doctor.out)


async def test_missing_certificates_are_named_by_the_doctor_and_by_the_bot(tmp_path):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(write_certificate(tmp_path), tmp_path / "server.key")
    async with stand_in_discord(listening=False) as discord:
        await discord.listen(context)
        doctor = await trotter("doctor", discord=discord, DISCORD_TOKEN=TOKEN, TEST_SCHEME="https")
        async with started(discord=discord, DISCORD_TOKEN=TOKEN, TEST_SCHEME="https") as bot:
            await bot.logs("Install Certificates.command")
            assert await bot.stop() == 0
    assert (doctor.status, verdicts(doctor)[-1]) == (1, "FAIL token")
    assert "Install Certificates.command" in doctor.out
    assert "firewall" not in doctor.out


def install_link(*scopes, permissions=0):
    return {"oauth2_install_params": {"scopes": ["applications.commands", *scopes], "permissions": str(permissions)}}


ENOUGH = URL(invite_link(1)).query["permissions"]
FOR_PEOPLE = {"1": install_link()}


@pytest.mark.parametrize(
    ("contexts", "others", "expected", "remedy"),
    [
        ({"0": install_link("bot", permissions=ENOUGH)} | FOR_PEOPLE, {}, ["ok", "ok"], ""),
        ({"0": install_link("bot", permissions=8)}, {}, ["ok", "note"], "tick User Install"),
        ({"0": {}}, {}, ["ok", "note"], "/applications/1/installation"),
        ({"0": install_link()}, {}, ["warn", "note"], "lacks the scope bot"),
        ({"0": install_link("bot", permissions=1024)}, {}, ["warn", "note"], "lacks Embed Links, Send Messages"),
        ({}, {"install_params": install_link()["oauth2_install_params"]}, ["warn", "note"], "the scope bot"),
        ({"0": install_link()}, {"custom_install_url": "https://example.invalid"}, ["ok", "note"], ""),
        (FOR_PEOPLE, {}, ["FAIL", "ok"], "Tick Guild Install"),
        ({"0": {}}, {"bot_require_code_grant": True}, ["FAIL", "note"], "Switch off Requires OAuth2 Code Grant"),
    ],
)
def test_the_applications_install_settings_are_judged(contexts, others, expected, remedy):
    usual = dict.fromkeys(
        ("name", "description", "icon", "bot_public", "bot_require_code_grant", "owner", "verify_key")
    )
    data = usual | {"id": 1, "integration_types_config": contexts} | others
    findings = list(check_installation(discord_py.AppInfo(SimpleNamespace(create_user=str), data)))
    assert [finding.verdict for finding in findings] == expected
    assert remedy in " ".join(finding.text for finding in findings)


async def test_a_code_grant_fails_the_doctor():
    async with stand_in_discord() as discord:
        discord.application["bot_require_code_grant"] = True
        doctor = await trotter("doctor", discord=discord, DISCORD_TOKEN=TOKEN)
    assert (doctor.status, verdicts(doctor)[3:6]) == (1, ["ok token", "FAIL server install", "note user install"])


async def test_only_the_named_servers_leftover_commands_are_cleared():
    async with stand_in_discord() as discord:
        discord.server_commands = {7: ["ping", "ban"], 8: ["ping"]}
        cleared = await trotter("doctor", "--clear-commands", 7, discord=discord, DISCORD_TOKEN=TOKEN)
        unknown = await trotter("doctor", "--clear-commands", 9, discord=discord, DISCORD_TOKEN=TOKEN)
    assert (cleared.status, discord.server_commands) == (0, {7: [], 8: ["ping"]})
    assert "removed /ping, /ban" in cleared.out
    assert (unknown.status, verdicts(unknown)[-1]) == (1, "FAIL commands")
    assert "not in a server with the id 9" in unknown.out
    assert discord.registered.empty()
