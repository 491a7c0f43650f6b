"""Sets up logging to standard error, with secrets hidden."""

import logging
import re
from functools import partial

# At DEBUG these libraries would print interaction tokens, people's messages and games' secrets.
_LOWEST_LEVELS = {
    "discord": logging.INFO,
    "discord.webhook": logging.WARNING,
    "aiosqlite": logging.INFO,
    "alembic": logging.WARNING,
    "asyncio": logging.INFO,
    "PIL": logging.INFO,
    "sqlalchemy": logging.WARNING,
}
# Warnings to drop, by logger. The second comes from the short-lived clients of `doctor` and the demo.
_FALSE_ALARMS = {"discord.client": "voice will NOT", "discord.state": "Guilds intent seems"}
_URL_SECRETS = re.compile(
    r"""
      (/(?:webhooks|interactions)/\d+/) [\w.-]+
    | (postgres[\w+]*://[^\s:/]*:) \S+ (?=@)  # people leave @ and / in these passwords unescaped
    | (://[^\s:/]*:) [^\s/]+ (?=@)
    | (password=) [^\s&]+
    """,
    re.VERBOSE,
)


class Redacting(logging.Formatter):
    """Hides tokens and passwords in log lines, including tracebacks and other text that we do not write."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        try:
            text = super().format(record)
        except (TypeError, ValueError):  # logging's own report of this would print the arguments as they are
            text = super().format(logging.makeLogRecord(vars(record) | {"args": ()})) + f" {record.args!r}"
        text = _URL_SECRETS.sub(r"\1\2\3\4[hidden]", text)
        return text.replace(self._token, "[hidden]") if self._token else text


def start_logging(level: str, token: str = "") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(token))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    for name, lowest in _LOWEST_LEVELS.items():
        logging.getLogger(name).setLevel(max(lowest, logging.root.level))
    for name, words in _FALSE_ALARMS.items():
        logging.getLogger(name).addFilter(partial(_lacks, words))


def _lacks(words: str, record: logging.LogRecord) -> bool:
    return words not in str(record.msg)
