"""Toy solutions. They have a module of their own so that the build process can import them."""

import os
import threading
from functools import partial

import numpy as np

from bot.strategy.files import Recipe

SIZE = 50_000  # more than a pipe holds at once


def counting(journal, version="1"):
    """The numbers from 0. Each build adds its process id to the journal."""
    return Recipe("toy", version, (SIZE // 10, 10), "<u2", partial(_count, journal))


def endless(journal):
    return Recipe("toy", "1", (1,), "<u2", partial(_never_finish, journal))


def crashing():
    return Recipe("toy", "1", (1,), "<u2", _crash)


def builders(journal):
    return [int(line) for line in journal.read_text().split()] if journal.exists() else []


def _sign(journal):
    with journal.open("a") as file:
        file.write(f"{os.getpid()}\n")


def _count(journal, progress):
    _sign(journal)
    progress(0.5)
    return np.arange(SIZE).reshape(-1, 10)


def _never_finish(journal, progress):
    _sign(journal)
    threading.Event().wait()


def _crash(progress):
    os._exit(3)
