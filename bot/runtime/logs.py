"""The log, on standard error."""

import logging
import re
from functools import partial

# At DEBUG these libraries would print interaction tokens, people's messages and games' secrets.
_LIBRARY_FLOORS = {
    "discord": logging.INFO,
    "discord.webhook": logging.WARNING,
    "aiosqlite": logging.INFO,
    "alembic": logging.WARNING,
    "asyncio": logging.INFO,
    "PIL": logging.INFO,
    "sqlalchemy": logging.WARNING,
}
# The second is about the short-lived clients of `doctor` and of the demo's simulator, not the bot's own.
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
    """A last line of defence, for tracebacks and other text that we do not write."""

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
    for name, floor in _LIBRARY_FLOORS.items():
        logging.getLogger(name).setLevel(max(floor, logging.root.level))
    for name, words in _FALSE_ALARMS.items():
        logging.getLogger(name).addFilter(partial(_lacks, words))


def _lacks(words: str, record: logging.LogRecord) -> bool:
    return words not in str(record.msg)
