import codecs
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import Fatal
from bot.runtime.config import NAMES, Settings, cache_folder, check_settings, load_settings, parse_settings, save_token

TOKEN = "made-up_for.the-tests.0123456789abcdefghijklmnopqrstuvwxyz"
TWO_LINES = f"DISCORD_TOKEN={TOKEN}\r\nLOG_LEVEL=debug\r\n"


def saved(content):
    Path(".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings()


def complaint(**values):
    with pytest.raises(Fatal) as caught:
        parse_settings(values).require_token()
    return str(caught.value)


class TestWhereSettingsComeFrom:
    def test_with_none_there_are_defaults(self):
        assert load_settings() == Settings("", "sqlite:///trotter.db", "INFO", 1.5, None, None, None)

    def test_the_environment_wins_setting_by_setting(self, monkeypatch):
        monkeypatch.setenv("LOG_LEVEL", "error")
        assert saved(TWO_LINES) == Settings(token=TOKEN, log_level="ERROR")

    def test_an_empty_value_counts_as_not_set(self, monkeypatch):
        monkeypatch.setenv("DISCORD_TOKEN", " ")
        assert saved(f"DISCORD_TOKEN={TOKEN}\nDATABASE_URL=\nCOMPUTER_DELAY=''\nLOG_LEVEL\n") == Settings(token=TOKEN)

    def test_a_later_line_can_unset_a_setting(self):
        assert saved("DATABASE_URL=trial.db\nDATABASE_URL=\n") == Settings()

    def test_only_the_working_folders_file_is_read(self, monkeypatch):
        saved(TWO_LINES)
        Path("inner").mkdir()
        monkeypatch.chdir("inner")
        assert load_settings() == Settings()

    def test_reading_the_file_leaves_the_environment_alone(self):
        saved(TWO_LINES)
        Path(".env").unlink()
        assert load_settings() == Settings()

    def test_a_virtual_environment_called_env_is_no_error(self):
        Path(".env").mkdir()
        assert load_settings() == Settings()

    def test_an_unreadable_file_is_reported(self, monkeypatch):
        def refuse(path):
            raise PermissionError(13, "Permission denied")

        monkeypatch.setattr(Path, "read_bytes", refuse)  # a file's mode would not stop root
        with pytest.raises(Fatal, match=r"Cannot read \.env: Permission denied\. Make it readable"):
            saved(TWO_LINES)

    def test_the_cache_folder_can_be_had_whatever_else_is_wrong(self, monkeypatch):
        monkeypatch.setenv("LOG_LEVEL", "loud")
        monkeypatch.setenv("CACHE_DIR", "~/tables")
        assert cache_folder() == Path.home() / "tables"


class TestTheFileAsPeopleSaveIt:
    @pytest.mark.parametrize(
        "content",
        [
            pytest.param(TWO_LINES.encode(), id="CRLF"),
            pytest.param(TWO_LINES.replace("\n", "").encode(), id="CR"),
            pytest.param(TWO_LINES.encode("utf-8-sig"), id="byte-order mark"),
            pytest.param(codecs.BOM_UTF16_LE + TWO_LINES.encode("utf-16-le"), id="PowerShell"),
            pytest.param(codecs.BOM_UTF16_BE + TWO_LINES.encode("utf-16-be"), id="big-endian"),
            pytest.param(TWO_LINES.encode("utf-16-le"), id="unmarked UTF-16"),
            pytest.param(TWO_LINES.encode("utf-16-be"), id="unmarked big-endian"),
            pytest.param(f"# café\n{TWO_LINES}".encode("cp1252"), id="ANSI"),
            pytest.param(b"# mine\r\n" + TWO_LINES.encode("utf-16-le"), id="PowerShell appended to UTF-8"),
            pytest.param(b"# mine\r\n" + TWO_LINES.encode("utf-16"), id="marked UTF-16 appended to UTF-8"),
            pytest.param(TWO_LINES.encode("utf-8-sig") + "# café".encode("cp1252"), id="ANSI appended to marked UTF-8"),
        ],
    )
    def test_any_encoding(self, content):
        assert saved(content) == Settings(token=TOKEN, log_level="DEBUG")

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
    def test_letters_beyond_ascii_survive(self, encoding):
        assert saved("CACHE_DIR=café\n".encode(encoding)).cache_folder == Path("café")

    @pytest.mark.parametrize(
        "added", [b"# odd\r\n", TWO_LINES.encode(), TWO_LINES.encode() + b"#", b"CACHE_DIR=Jos\x82"]
    )
    def test_what_cmd_appended_to_utf_16_is_never_silently_lost(self, added):
        with pytest.raises(Fatal, match=r"encodings are mixed\. Save it as UTF-8"):
            saved(TWO_LINES.encode("utf-16") + added)

    @pytest.mark.parametrize("encoding", ["cp850", "cp1252", "mac-roman"])
    @pytest.mark.parametrize("name", NAMES)
    def test_a_setting_in_a_code_page_is_refused_by_name_and_never_guessed(self, name, encoding):
        with pytest.raises(Fatal, match=f"^{name} holds.*Save .env as UTF-8"):
            saved(f"{name}=José.db\r\n".encode(encoding))

    @pytest.mark.parametrize("folder", ["José", "Иван", "小豚"])
    def test_letters_that_powershell_appended_to_utf_8_are_refused_too(self, folder):
        Path(".env").write_bytes(b"# mine\r\n" + f"CACHE_DIR={folder}\r\n".encode("utf-16-le"))
        with pytest.raises(Fatal, match=r"^CACHE_DIR holds"):
            cache_folder()

    def test_a_garbled_line_does_no_harm_if_the_environment_overrides_it(self, monkeypatch):
        monkeypatch.setenv("CACHE_DIR", "José")
        assert saved("CACHE_DIR=José\nOTHER=é".encode("cp850")).cache_folder == Path("José")

    @pytest.mark.parametrize(
        "content",
        [
            pytest.param("# café\nDISCORD_TOKEN=\nLOG_LEVEL=debug".encode(encoding), id=encoding)
            for encoding in ("utf-8", "utf-8-sig", "cp850", "utf-16", "utf-16-le", "utf-16-be")
        ]
        + [pytest.param("\ufeffLOG_LEVEL=debug".encode("utf-16-be"), id="marked big-endian")],
    )
    def test_saving_a_token_keeps_what_was_there_and_makes_the_file_private(self, content):
        saved(content)
        save_token(TOKEN)
        assert load_settings() == Settings(token=TOKEN, log_level="DEBUG")
        assert Path(".env").read_bytes().endswith(f"LOG_LEVEL=debug\nDISCORD_TOKEN={TOKEN}\n".encode())
        assert Path(".env").stat().st_mode & 0o777 == 0o600

    @pytest.mark.parametrize(("encoding", "written"), [("utf-16", "utf-8"), ("utf-8-sig", "utf-8"), ("cp850", "cp850")])
    def test_it_is_written_back_as_utf_8_and_bytes_that_cannot_be_decoded_are_kept(self, encoding, written):
        saved("# café\r\nOTHER=C:\\José\r\n".encode(encoding))
        save_token(TOKEN)
        assert Path(".env").read_bytes() == f"# café\nOTHER=C:\\José\nDISCORD_TOKEN={TOKEN}\n".encode(written)

    @pytest.mark.parametrize(
        "line",
        [
            "DATABASE_URL: {}",
            "DATABASE_URL:{}?sslmode=require",
            "DATABASE_URL {}",
            "DATABASE URL={}",
            "set DATABASE_URL={}",
            '$env:DATABASE_URL="{}"',
            'DATABASE_URL="{}',
            'DATABASE_URL="{}\\"x"',
            'OTHER="{}',
            "DATABASE_URL='{}\nOTHER=x'",
            'OTHER="open\ndatabase_url={}"',
            "{}",
            TOKEN,
        ],
    )
    def test_a_line_that_cannot_be_read_is_refused_by_its_number_and_not_shown(self, line):
        with pytest.raises(Fatal, match=r"^Line 4 of \.env cannot be read\. Write it as NAME=value") as caught:
            saved(f"# mine\r\nLOG_LEVEL=debug\r\n\r\n{line}\r\n".format("postgres://pig:truffles@db/games"))
        assert "truffles" not in str(caught.value)
        assert TOKEN not in str(caught.value)

    @pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
    def test_utf_16_holds_any_script_even_on_a_last_line_with_no_ending(self, encoding):
        assert saved("# mine\nCACHE_DIR=小豚".encode(encoding)).cache_folder == Path("小豚")

    @pytest.mark.parametrize(
        "line",
        [
            'DISCORD_TOKEN="{}"',
            "DISCORD_TOKEN='{}'",
            "DISCORD_TOKEN=\u201c{}\u201d",
            "  DISCORD_TOKEN = {}  ",
            "export DISCORD_TOKEN={}",
            "DISCORD_TOKEN={} # from the portal",
            "DISCORD_TOKEN=Bot {}",
            'DISCORD_TOKEN="bot  {}"',
            '"DISCORD_TOKEN={}" ',  # cmd's echo writes the quotes too
            "DISCORD_TOKEN=old\nDISCORD_TOKEN={}",
            "# not a setting\nDISCORD_TOKEN={}",
            "discord_token={}",
            "Discord_Token={}\nDISCORD_TOKEN=",
            "DISCORD_TOKEN={}\ndiscord_token=another programs",
            'OTHER="a \\"quoted\\" word"\nDISCORD_TOKEN={}',
            "OTHER='it\\'s'\nDISCORD_TOKEN={}",
            'OTHER="two\nlines"\nPOSTGRES_PASSWORD\nDISCORD_TOKEN={}',
        ],
    )
    def test_any_way_of_writing_the_token(self, line):
        assert saved(line.format(TOKEN)).require_token() == TOKEN

    def test_a_token_pasted_into_a_hosts_dashboard_is_tidied_too(self, monkeypatch):
        monkeypatch.setenv("DISCORD_TOKEN", f' "Bot {TOKEN}"\n')
        assert load_settings().require_token() == TOKEN

    def test_a_password_keeps_its_dollars_and_hashes(self):
        url = "postgres://pig:a${HOME}#b@localhost/trotter"
        assert saved(f"DATABASE_URL={url}").database_url == url

    @pytest.mark.parametrize("quote", ["", "'", '"'])
    @pytest.mark.parametrize("folder", [r"C:\bots\new\tables", r"\\nas\trotter", "C:\\tables\\"])
    def test_a_windows_path_keeps_its_backslashes(self, quote, folder):
        assert saved(f"CACHE_DIR={quote}{folder}{quote}\n").cache_folder == Path(folder)

    @given(st.binary(max_size=40))
    def test_stray_bytes_never_bring_a_traceback(self, junk):
        with suppress(Fatal):
            assert saved(junk + b"\nCACHE_DIR=~" + junk).computer_delay == 1.5


class TestValues:
    @pytest.mark.parametrize(
        ("values", "settings"),
        [
            ({"LOG_LEVEL": "warn"}, Settings(log_level="WARNING")),
            ({"COMPUTER_DELAY": "0"}, Settings(computer_delay=0)),
            ({"COMPUTER_DELAY": ".25"}, Settings(computer_delay=0.25)),
            ({"COMPUTER_DELAY": "60"}, Settings(computer_delay=60)),
            ({"BACKUP_DAYS": "0"}, Settings(backup_days=0)),
            ({"BACKUP_DAYS": "30"}, Settings(backup_days=30)),
            ({"SHARD_COUNT": "4"}, Settings(shard_count=4)),
            ({"SHARD_COUNT": "8", "SHARD_IDS": "7, 0-2,1"}, Settings(shard_count=8, shard_ids=(0, 1, 2, 7))),
            ({"SHARD_COUNT": "2", "SHARD_IDS": "[0, 1]"}, Settings(shard_count=2, shard_ids=(0, 1))),
        ],
    )
    def test_good_ones(self, values, settings):
        assert parse_settings(values) == settings

    @pytest.mark.parametrize(
        ("name", "value", "remedy"),
        [
            ("LOG_LEVEL", "loud", "one of DEBUG, INFO"),
            *(("COMPUTER_DELAY", value, "from 0 to 60") for value in ("-1", "61", "nan", "inf", "1,5", "2s")),
            *(("SHARD_COUNT", value, "whole number") for value in ("0", "-1", "1.5", "100000", "²")),
            *(("SHARD_IDS", value, "from 0 to 3") for value in ("4", "2-1", "-1", "0-4", ",", "a")),
            *(("BACKUP_DAYS", value, "0 for no backups") for value in ("-1", "1.5", "off", "10000")),
            ("CACHE_DIR", "~no-such-pig/x", "full path"),
        ],
    )
    def test_a_bad_one_is_named_with_its_remedy(self, name, value, remedy):
        message = complaint(**{"SHARD_COUNT": "4", name: value})
        assert message.startswith(f"{name} is set to {value!r}.")
        assert remedy in message

    def test_shard_ids_need_a_count(self):
        assert "needs SHARD_COUNT" in complaint(SHARD_IDS="0")

    def test_a_missing_token_says_where_to_get_one_and_how_to_do_without(self):
        message = complaint()
        assert "Reset Token" in message
        assert "demo" in message

    @pytest.mark.parametrize("token", [f"{TOKEN} x", f"<{TOKEN}>", f"{TOKEN}\nx", f"{TOKEN}\u200b"])
    def test_a_mangled_token_is_refused_without_being_shown(self, token):
        message = complaint(DISCORD_TOKEN=token)
        assert "Reset Token" in message
        assert TOKEN not in message

    @pytest.mark.parametrize("name", ["LOG_LEVEL", "COMPUTER_DELAY", "SHARD_COUNT", "SHARD_IDS"])
    def test_a_token_on_the_wrong_line_is_not_shown(self, name):
        message = complaint(**{"SHARD_COUNT": "4", name: TOKEN})
        assert name in message
        assert TOKEN[:8] not in message

    def test_printing_the_settings_shows_no_secret(self):
        shown = repr(Settings(token=TOKEN, database_url="postgres://pig:truffles@localhost/trotter"))
        assert TOKEN not in shown
        assert "truffles" not in shown

    def test_a_check_reports_every_problem_and_keeps_the_rest(self):
        settings, problems = check_settings({"DISCORD_TOKEN": TOKEN, "LOG_LEVEL": "loud", "COMPUTER_DELAY": "slow"})
        assert settings == Settings(token=TOKEN)
        assert [problem.split()[0] for problem in problems] == ["LOG_LEVEL", "COMPUTER_DELAY"]

    @given(st.dictionaries(st.sampled_from(NAMES), st.text(min_size=1) | st.text("0123456789-,.~", min_size=1)))
    def test_whatever_is_set_each_problem_names_its_setting(self, values):
        _, problems = check_settings(values)
        assert {problem.split()[0] for problem in problems} <= set(values)
