"""Loads the bot's pictures. tools/render_art.py renders png/ from the drawings in svg/."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from types import MappingProxyType


@cache
def pictures() -> Mapping[str, bytes]:
    """Return every picture as PNG bytes, by file stem, in alphabetical order."""
    folder = files(__name__) / "png"
    names = sorted(file.name for file in folder.iterdir() if file.name.endswith(".png"))
    return MappingProxyType({name.removesuffix(".png"): (folder / name).read_bytes() for name in names})
