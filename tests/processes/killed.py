"""Runs the command line, and kills it with SIGKILL just before a chosen call."""

import itertools
import os
import pkgutil
import signal

from bot.storage.engines import sqlite_files
from tests.support.launcher import launch


def launch_and_die(function, call, port, *words):
    """`function` is a dotted name, and its calls count from 1."""
    owner_name, _, name = function.rpartition(".")
    owner, calls = pkgutil.resolve_name(owner_name), itertools.count(1)
    original = getattr(owner, name)

    def die_or_call(*arguments, **options):
        if next(calls) == call:
            os.kill(os.getpid(), signal.SIGKILL)
        return original(*arguments, **options)

    setattr(owner, name, die_or_call)
    sqlite_files.STEPS_BETWEEN_PAUSES = 100  # so that a small copy, too, is synced as it grows
    launch(port, *words)
