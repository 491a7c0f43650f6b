"""Requests that wait for one table. A party's share a commit, or a crowd would queue for the disk one by one."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.tables.refusals import Refusal
from bot.tables.requests import Change, Request, TimeUp, carry_out
from bot.tables.results import Update
from bot.tables.table import Table


@dataclass(slots=True, eq=False)
class Asked:
    request: Request
    channel_id: int | None  # that it came from, if that matters
    answer: Update | Exception | None = None


def batch_for(table: Table, first: Asked, waiting: Sequence[Asked]) -> Sequence[Asked]:
    """The throw comes last, so whatever arrives before it is made counts before it."""
    if table.format.takes_turns:
        return (first,)
    due = (asked for asked in waiting if asked.answer is None and asked.channel_id in (None, table.setup.channel_id))
    return sorted(due, key=lambda asked: isinstance(asked.request, TimeUp))


def decide_each(table: Table, now: float, batch: Sequence[Asked]) -> tuple[Change, dict[Asked, Refusal]]:
    """One refusal does not hold up the rest."""
    change, refusals = Change(table, (), ()), {}
    for asked in batch:
        try:
            table, entries, newcomers = carry_out(table, now, asked.request)
        except Refusal as refusal:
            refusals[asked] = refusal
        else:
            change = Change(table, change.entries + entries, change.newcomers + newcomers)
    return change, refusals
