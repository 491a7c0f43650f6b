"""Chosen messages on a page of the demo, to be measured or photographed."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from unittest.mock import patch

import simcord
from simcord.preview import _snapshot

from bot.demo import Demo


def holding_still() -> AbstractContextManager[object]:
    """No ping, timeout or party's throw comes by itself in mid-shot, but only with `env.advance_time`."""
    return patch.object(simcord.Env, "_schedule_timer", lambda *_: None)


@contextmanager
def showing_only(demo: Demo, page_id: str, message_ids: Sequence[int]) -> Iterator[int]:
    """Each under its own header, as seen by whoever may see them. Gives the revision that the page will have."""
    messages = [demo.env.backend.get_message(demo.channel.id, message_id) for message_id in message_ids]
    page = demo.preview._get_page(page_id)
    page.viewer = next(person for person in demo.people if all(each.visible_to(person.id) for each in messages))
    nothing_more = {"hasBefore": False, "hasAfter": False, "windowStartId": None, "windowEndId": None}
    with (
        patch.object(_snapshot, "_history_window", lambda *_: (None, messages, nothing_more)),
        patch.object(_snapshot, "_is_compact_message", lambda *_: False),
    ):
        demo.preview._advance_presentation_time()
        demo.preview._publish(page)
        yield page.revision
