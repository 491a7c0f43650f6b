"""The future through which a solution arrives."""

from concurrent.futures import Future

from bot.strategy.files import Solution


class SolutionFuture(Future[Solution]):
    """A solution that is being loaded or built. If that fails, the future's exception is a BuildFailed."""

    def __init__(self) -> None:
        super().__init__()
        self.progress: float | None = None  # from 0 to 1; None unless a build is needed
        self.set_running_or_notify_cancel()  # all callers share this future, so none may cancel it

    @property
    def solution(self) -> Solution | None:
        """Return the solution without waiting, or None if it is not ready or has failed."""
        return self.result() if self.done() and self.exception() is None else None

    def set_progress(self, share: float) -> None:
        self.progress = share
