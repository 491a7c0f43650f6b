"""Reads and adds to a `.env` file."""

import io
import json
import re
import tempfile
from collections.abc import Collection
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from bot.errors import Fatal

_QUOTES = "\"'\u2018\u2019\u201c\u201d"
_UNDECODED = re.compile("[\udc80-\udcff]")  # bytes that are not UTF-8, as "surrogateescape" keeps them
_MIXED = "as when encodings are mixed. Save it as UTF-8, and retype that."


def read_values(path: Path, names: Collection[str]) -> dict[str, str]:
    """Return the last value that the file gives each name. Raises Fatal at an unreadable line.

    A name may be in any letter case. If it has a value in capitals too, that one wins.
    """
    try:
        text = _read_text(path) if path.is_file() else ""
    except OSError as error:
        raise Fatal(f"Cannot read {path}: {error.strerror}. Make it readable by this user.") from None
    # Backslashes are hidden from the parser, or a quoted Windows path would turn into tabs and newlines.
    text = _UNDECODED.sub("\ufffd", text).replace("\\", "\0")
    values = {}
    for line in parse_stream(io.StringIO(text)):
        # cmd's echo leaves its quotes around the whole line, and PowerShell's may put a byte-order mark before it.
        name = unquoted((line.key or "").lstrip("\ufffd"))
        if not _is_readable(line, name, names):
            raise _unreadable(path, line)
        if name.upper() in names:
            values[name] = (line.value or "").replace("\0", "\\")
    return {name.upper(): values[name] for name in sorted(values, key=str.isupper) if unquoted(values[name])}


def append_value(path: Path, name: str, value: str) -> None:
    """Add a line to the file, and save it as UTF-8 for this user alone. Raises OSError, and then changes nothing."""
    path = path.resolve()
    text = _read_text(path).rstrip("\n") if path.exists() else ""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".trotter-") as folder:
        (draft := Path(folder, path.name)).touch(mode=0o600)
        draft.write_text(f"{text}\n{name}={value}\n".lstrip("\n"), encoding="utf-8", errors="surrogateescape")
        draft.replace(path)


def unquoted(value: str) -> str:
    return value.strip().strip(_QUOTES).strip()


def _read_text(path: Path) -> str:
    raw = path.read_bytes()
    try:
        text = raw.decode(json.detect_encoding(raw), errors="surrogateescape")
    except UnicodeDecodeError:
        raise Fatal(f"The end of {path} cannot be read, {_MIXED}") from None
    return io.StringIO(text.replace("\0", "").replace("\ufeff", ""), newline=None).read()


def _is_readable(line: Binding, name: str, names: Collection[str]) -> bool:
    if line.error:  # another program's value may hold an escaped quote, whose backslash was hidden
        as_written = parse_stream(io.StringIO(line.original.string.replace("\0", "\\")))
        return not (_mentions(line, names) or any(part.error for part in as_written))
    if line.key is None:  # a comment, or blank
        return True
    if line.value is None:  # a name with no value, or a value with no name
        return name.upper() in names or bool(re.fullmatch(r"[A-Z][A-Z\d_]*", name))
    # A quote that is not closed runs on to the next one, over any settings in between.
    runs_on = "\n" in line.value and _mentions(line, names)
    return bool(re.fullmatch(r"[\w.-]+", name)) and not runs_on


def _mentions(line: Binding, names: Collection[str]) -> bool:
    return any(name in line.original.string.upper() for name in names)


def _unreadable(path: Path, line: Binding) -> Fatal:
    """Build an error that gives a line's number but not its text, which may be a secret."""
    text = line.original.string
    number = line.original.line + text.removesuffix(text.lstrip()).count("\n")
    if not text.isascii() and "=" not in text:
        return Fatal(f"Line {number} of {path} cannot be read, {_MIXED}")
    return Fatal(
        f"Line {number} of {path} cannot be read. Write it as NAME=value, with nothing before the name "
        "and any quote closed, or put # in front of it."
    )
