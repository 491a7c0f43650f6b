"""Every released module, function and class imports from its old path, and takes its old arguments."""

import ast
import inspect
import pkgutil
import re
from pathlib import Path
from unittest.mock import patch

from bot.released.adapters import Pad, Studio
from bot.released.names import MOVED
from bot.ui.kit import limits

PROJECT = Path(__file__).parents[1]
RELEASED = (PROJECT / "tests" / "fixtures" / "released_names.txt").read_text().splitlines()


def breach(line):
    name, bracket, arguments = line.partition("(")
    try:
        found = pkgutil.resolve_name(name if ":" in name else f"{name}:")
    except (ImportError, AttributeError) as error:
        return f"{name}: {error}"
    if not bracket:
        return None
    old = ast.parse(f"def old({arguments}: ...").body[0].args
    positional = [argument.arg for argument in old.posonlyargs + old.args]
    required = positional[: len(positional) - len(old.defaults)]
    keywords = dict(zip((argument.arg for argument in old.kwonlyargs), old.kw_defaults, strict=True))
    new = inspect.signature(found)
    try:
        new.bind(*required, **{keyword: 0 for keyword, default in keywords.items() if default is None})
        in_order = list(new.bind(*positional, **keywords).arguments)[: len(positional)]
    except TypeError as error:
        return f"{line} is now {new}: {error}"
    return None if in_order == positional else f"{line} is now {new}"


def test_every_released_name_still_works():
    assert list(filter(None, map(breach, RELEASED))) == []


def test_a_constant_set_through_its_old_path_takes_effect():
    before = limits.COMMANDS
    with patch("bot.ui.limits.COMMANDS", before + 1):
        assert before + 1 == limits.COMMANDS
    assert before == limits.COMMANDS


def test_a_released_pad_keeps_its_failures_stall_and_litter():
    pad = Pad(Studio(client=None, directory=None, render=None, now=lambda: 0), update=None)
    assert (pad.failures, pad.stall.seconds, pad.litter) == (0, 0, ())
    pad.litter += (7,)
    assert pad.litter == (7,)


def test_our_own_code_imports_only_new_names():
    gone = {old for old in MOVED if ":" in old or not (PROJECT / old.replace(".", "/") / "__init__.py").exists()}
    used = {
        name
        for folder in ("bot", "tests", "tools")
        for path in (PROJECT / folder).rglob("*.py")
        for module, names in re.findall(r"from (bot[\w.]*) import (\([^)]*\)|.*)", path.read_text("utf-8"))
        for imported in re.findall(r"\w+", names)
        for name in (module, f"{module}.{imported}", f"{module}:{imported}")
    }
    assert used & gone == set()
