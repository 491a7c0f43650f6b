import logging

import pytest

from bot.runtime.logs import start_logging

TOKEN = "made-up_for.the-tests.0123456789abcdefghijklmnopqrstuvwxyz"
log = logging.getLogger("bot.test")


@pytest.fixture(autouse=True)
def logging_as_it_was(monkeypatch):
    def loggers():
        return [logging.root, *map(logging.getLogger, list(logging.root.manager.loggerDict))]

    levels = {logger: logger.level for logger in loggers()}
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.getLogger("discord.client"), "filters", [])
    yield
    for logger in loggers():
        logger.setLevel(levels.get(logger, logging.NOTSET))


def test_lines_at_or_above_the_level_go_once_to_standard_error(capsys):
    start_logging("DEBUG")
    start_logging("WARNING")
    log.info("quiet")
    log.warning("Game %d is stuck", 7)
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert err.endswith(" WARNING bot.test: Game 7 is stuck\n")


def test_the_token_is_hidden_in_messages_arguments_and_tracebacks(capsys):
    start_logging("INFO", TOKEN)
    log.info(TOKEN)
    log.info("headers: %r", {"Authorization": f"Bot {TOKEN}"})
    log.error("failed", exc_info=ValueError(TOKEN))
    err = capsys.readouterr().err
    assert TOKEN not in err
    assert err.count("[hidden]") == 3


def test_a_line_that_cannot_be_formatted_does_not_spill_its_arguments(capsys):
    start_logging("INFO", TOKEN)
    arguments = [TOKEN]
    log.info("Game %d", *arguments)
    err = capsys.readouterr().err
    assert "Game %d" in err
    assert TOKEN not in err


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("postgres://pig:{}@localhost:5432/trotter", "truffles"),
        ("postgres://pig:{}@localhost/trotter", "tr@ff/l:es"),
        ("http://pig:{}@localhost:3128", "truffles"),
        ("postgres://:{}@localhost/trotter", "truffles"),
        ("postgres://pig@farm:{}@localhost/trotter", "truffles"),
        ("postgres://localhost/trotter?password={}&sslmode=require", "truffles"),
        ("postgres://localhost/trotter?user=pig&sslpassword={}", "truffles"),
        ("POST /api/v10/interactions/123/{}/callback", "aW50ZXJh-Y3Rp_b24"),
        ("PATCH https://localhost:8080/api/v10/webhooks/123/{}/messages/@original", "aW50ZXJh-Y3Rp_b24"),
    ],
)
def test_secrets_in_addresses_are_hidden_and_the_rest_is_kept(capsys, template, secret):
    start_logging("INFO")
    log.info(template.format(secret))
    assert capsys.readouterr().err.endswith(f": {template.format('[hidden]')}\n")


def test_an_address_without_a_secret_is_left_alone(capsys):
    start_logging("INFO")
    line = "Open http://127.0.0.1:8765/?scope=bot as @ann"
    log.info(line)
    assert line in capsys.readouterr().err


@pytest.mark.parametrize("library", ["discord.gateway", "discord.webhook.async_", "aiosqlite", "sqlalchemy.engine"])
def test_debugging_the_bot_does_not_turn_on_the_libraries_that_print_payloads(capsys, library):
    start_logging("DEBUG")
    logging.getLogger(library).debug("a payload")
    logging.getLogger(library).warning("their warning")
    log.debug("our detail")
    lines = capsys.readouterr().err.splitlines()
    assert [line.rpartition(": ")[2] for line in lines] == ["their warning", "our detail"]


def test_a_quiet_level_quiets_the_libraries_too(capsys):
    start_logging("ERROR")
    logging.getLogger("discord.gateway").warning("their warning")
    assert capsys.readouterr().err == ""


def test_nobody_is_warned_that_a_dice_bot_has_no_voice(capsys):
    start_logging("INFO")
    logging.getLogger("discord.client").warning("PyNaCl is not installed, voice will NOT be supported")
    assert capsys.readouterr().err == ""
