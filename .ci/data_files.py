"""Check the `bot` that this Python imports. The files that it should have come in on standard input."""

import json
import sys
from pathlib import Path

from PIL import ImageFont

import bot
from bot import words

installed = Path(bot.__file__).parents[1]
files = [installed / name for name in sys.stdin.read().splitlines()]
assert files
assert not (missing := [file for file in files if not file.is_file()]), missing

for file in files:
    if file.suffix == ".po":
        assert file.stem in words.languages(), file
        assert words.catalogue(file.stem).gettext("Leave") != "Leave", file
    elif file.suffix in (".ttf", ".otf"):
        assert ImageFont.truetype(file).getlength("Trotter") > 0, file
    elif file.suffix == ".json":
        assert json.loads(file.read_bytes()), file

sys.stdout.write(f"{installed} has all {len(files)} files, and speaks {', '.join(words.languages())}\n")
