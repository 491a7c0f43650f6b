"""Builds a solution in a low-priority child process, so that solving never holds the bot's GIL."""

from bot.runtime.workers import Progress, Worker, WorkerFailed
from bot.strategy.files import Recipe, Solution


class BuildFailed(Exception):
    """The solution could not be loaded or built."""


class Build(Worker[Solution]):
    """A child process that builds one solution."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe.make, low_priority=True)

    def result(self, progress: Progress) -> Solution:
        """Wait for the solution. Raise BuildFailed, or OSError if the process cannot be reached."""
        try:
            return super().result(progress)
        except WorkerFailed as error:
            raise BuildFailed(str(error)) from None
