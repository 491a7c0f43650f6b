"""Makes a solution in a process of its own, at low priority, so that solving never holds the bot's GIL."""

from bot.runtime.workers import Progress, Worker, WorkerFailed
from bot.strategy.files import Recipe, Solution


class BuildFailed(Exception):
    """No solution will come."""


class Build(Worker[Solution]):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe.make, low_priority=True)

    def result(self, progress: Progress) -> Solution:
        """Raises BuildFailed, or OSError if the process cannot be reached."""
        try:
            return super().result(progress)
        except WorkerFailed as error:
            raise BuildFailed(str(error)) from None
