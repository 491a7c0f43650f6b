"""What simcord's preview gets wrong for a player, and the cure of each."""

import asyncio
from functools import lru_cache
from typing import Any

from simcord.preview._media import MediaInfo, MediaWorker, _process_media


def cure(preview: Any) -> None:
    """Call it before the preview is served."""
    _lose_no_clicks(preview)
    preview._media_worker = _QuickPictures()


def _lose_no_clicks(preview: Any) -> None:
    """Left alone, the preview drops a click that meets a refresh, or comes from a page yet to show one."""
    act, refresh, turn = preview._action, preview.refresh, asyncio.Lock()

    async def act_in_turn(page_id: str | None, action: Any) -> Any:
        async with turn:
            if isinstance(action, dict) and "published_revision" in action:
                action["published_revision"] = preview._get_page(page_id).revision
            return await act(page_id, action)

    async def refresh_in_turn() -> None:
        async with turn:
            await refresh()

    preview._action, preview.refresh = act_in_turn, refresh_in_turn


class _QuickPictures(MediaWorker):
    """Left alone, the preview starts a process for each picture each time it appears, and drops any past eight."""

    _decode_once = staticmethod(lru_cache(maxsize=128)(_process_media))

    async def validate(self, key: str, blob: bytes, *, media_time: float | None = None) -> MediaInfo:
        return self._decode_once(blob, media_time)
