"""Reads this process's memory use from Linux's /proc."""

import gc
import re
from pathlib import Path
from typing import NamedTuple

STATUS = Path("/proc/self/status")


class Resident(NamedTuple):
    """Holds a process's resident memory, in bytes."""

    total: int
    peak: int
    private: int  # without mapped files, such as libraries and solved tables


def resident() -> Resident:
    gc.collect()
    sizes = dict(re.findall(r"(\w+):\s+(\d+) kB", STATUS.read_text()))
    return Resident(*(1024 * int(sizes[name]) for name in ("VmRSS", "VmHWM", "RssAnon")))
