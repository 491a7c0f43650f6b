"""Groups the requests that wait for one table, so that a crowd shares a commit instead of queueing for the disk."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.tables.refusals import Refusal
from bot.tables.requests import Change, Request, TimeUp, carry_out
from bot.tables.results import Update
from bot.tables.table import Table


@dataclass(slots=True, eq=False)
class Pending:
    """A request that waits for its table, with its answer once it has one."""

    request: Request
    channel_id: int | None  # that it came from, if that matters
    answer: Update | Exception | None = None


def batch_for(table: Table, first: Pending, waiting: Sequence[Pending]) -> Sequence[Pending]:
    """Return the requests to commit together with `first`. A throw comes last, so every Stay before it counts."""
    if table.format.takes_turns:
        return (first,)
    due = (
        pending
        for pending in waiting
        if pending.answer is None and pending.channel_id in (None, table.setup.channel_id)
    )
    return sorted(due, key=lambda pending: isinstance(pending.request, TimeUp))


def decide_each(table: Table, now: float, batch: Sequence[Pending]) -> tuple[Change, dict[Pending, Refusal]]:
    """Carry out a batch, and return the combined change with the refusals. One refusal does not hold up the rest."""
    change, refusals = Change(table, (), ()), {}
    for pending in batch:
        try:
            table, entries, newcomers = carry_out(table, now, pending.request)
        except Refusal as refusal:
            refusals[pending] = refusal
        else:
            change = Change(table, change.entries + entries, change.newcomers + newcomers)
    return change, refusals
