"""Reads and writes solution files. A file is a SHA-256 checksum followed by the raw array."""

import hashlib
import math
import mmap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.runtime.workers import Progress, no_progress

SHIPPED = Path(__file__).with_name("solved")
_CHECKSUM_BYTES = hashlib.sha256().digest_size

Solution = NDArray[Any]


@dataclass(frozen=True, slots=True)
class Recipe:
    """Describes a solution's array and how to compute it."""

    name: str
    version: str  # a file written under another version does not load
    shape: tuple[int, ...]
    dtype: str
    solve: Callable[[Progress], Solution]  # must pickle, to reach the build process

    def path_in(self, folder: Path) -> Path:
        return folder / f"{self.name}.table"

    @property
    def label(self) -> bytes:
        """Return the bytes that are hashed before the array, which tie a file to this recipe."""
        return f"{self.name} {self.version} {self.shape} {self.dtype}".encode()

    def make(self, progress: Progress = no_progress) -> Solution:
        """Run the solver in this process and return the solution."""
        return np.ascontiguousarray(self.solve(progress), self.dtype)


def load(recipe: Recipe, folder: Path) -> Solution | None:
    """Return the solution memory-mapped, or None if it is missing, unreadable, damaged or of another version."""
    try:
        with recipe.path_in(folder).open("rb") as file:
            checksum = file.read(_CHECKSUM_BYTES)
            if checksum != hashlib.file_digest(file, lambda: hashlib.sha256(recipe.label)).digest():
                return None
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError:
        return None
    return np.frombuffer(mapped, recipe.dtype, math.prod(recipe.shape), _CHECKSUM_BYTES).reshape(recipe.shape)


def save(recipe: Recipe, folder: Path, solution: Solution) -> None:
    """Write the solution to the folder, or raise OSError.

    No temporary file is needed, since a file that is cut short fails its checksum.
    """
    checksum = hashlib.sha256(recipe.label)
    checksum.update(solution.data)
    path = recipe.path_in(folder)
    folder.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)  # overwriting would crash a process that has the old file mapped
    file = path.open("xb")
    try:
        with file:
            file.write(checksum.digest())
            file.write(solution.data)
    except OSError:
        path.unlink(missing_ok=True)  # give a full disk its space back
        raise
