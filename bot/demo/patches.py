"""Patches what simcord's preview gets wrong for a player. The patches fit the pinned version only."""

import asyncio
import math
import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple
from unittest import mock

from simcord import _settlement
from simcord.preview import _markdown
from simcord.preview._markdown import _discord_multiline_quotes, _markdown_parser
from simcord.preview._media import MediaInfo, MediaWorker, _process_media


class Amendment(NamedTuple):
    """A change to one of the page's files, made as it is served. `old` occurs there once."""

    path: str
    old: str
    new: str


_MENUS_SHOW_WHAT_THE_BOT_SENT = (
    # A menu would keep its last choice through any redraw, and through a refusal.
    Amendment(
        "/selects.js",
        "if (draftValue(key) === undefined) {",
        """if (component.type === TYPE.STRING_SELECT && key.startsWith("message:") && dropdown?.key !== key) {
          options.onReconcileDraft?.(key, optionDefaults(entries));
        } else if (draftValue(key) === undefined) {""",
    ),
    # And the choice that it shows could not be made.
    Amendment(
        "/select-drafts.js",
        '&& changed) dispatch("select", { control_key: key, values });',
        ') { dispatch("select", { control_key: key, values }); localRender(true); }',
    ),
)
_THE_VIEW_FOLLOWS_THE_GAME = (
    Amendment(
        "/timeline.js",
        "if ((snapshot.history?.hasAfter || hasNewTail) &&",
        """if (hasNewTail || !previousIds.length) state.scrollIntent = { policy: "target", targetId: ids.at(-1) };
        if ((snapshot.history?.hasAfter || hasNewTail) &&""",
    ),
    # When the message in view is deleted, the view would go to the oldest one rather than to the next.
    Amendment(
        "/timeline.js",
        "intent.survivingIds?.find((value) => state.messageNodes.has(value));",
        "[...state.messageNodes.keys()].find((value) => BigInt(value) > BigInt(intent.anchorId || 0));",
    ),
)
_A_TAB_REMEMBERS_ITS_PERSON = (
    Amendment(
        "/app.js",
        "state.viewerId = nextViewer;",
        "state.viewerId = nextViewer; if (nextViewer) sessionStorage.setItem(hash, nextViewer);",
    ),
    Amendment("/app.js", '"POST", {}, null);', '"POST", { viewer_id: sessionStorage.getItem(hash) }, null);'),
)
_ENTER_SENDS_A_COMMAND = (
    Amendment("/commands.js", "if (listItems.length) suggestion", "if (listItems.length && !optional) suggestion"),
)
_IT_IS_A_GAME_AND_NOT_A_WORKBENCH = (
    Amendment("/", "<title>SimCord Preview</title>", "<title>Trotter</title>"),
    Amendment("/actions.js", 'return labels[kind || ""] || "Action completed";', 'return "";'),
)
AMENDMENTS = (
    *_MENUS_SHOW_WHAT_THE_BOT_SENT,
    *_THE_VIEW_FOLLOWS_THE_GAME,
    *_A_TAB_REMEMBERS_ITS_PERSON,
    *_ENTER_SENDS_A_COMMAND,
    *_IT_IS_A_GAME_AND_NOT_A_WORKBENCH,
)


def patch(preview: Any) -> None:
    """Call it before the preview is served."""
    _amend_the_page(preview._server)
    _lose_no_clicks(preview)
    _open_at_the_latest_message(preview)
    preview._media_worker = _QuickPictures()
    _markdown._markdown_parser = _reused_parser
    _markdown._discord_multiline_quotes = _quotes_end_with_their_line
    _markdown._FIELD_POLICIES["embed_description"]["subtext"] = True  # or small print shows its "-#"


def waiting_for_no_timer_beyond(seconds: float) -> AbstractContextManager[object]:
    """Left alone, simcord waits out every timer within its timeout, so one that suits a slow machine hides moves."""
    fire_time = _settlement._callback_fire_time

    def soon_or_never(state: Any, timer: Any) -> float:
        when = fire_time(state, timer)
        return when if when <= state.loop.time() + seconds else math.inf

    return mock.patch.object(_settlement, "_callback_fire_time", soon_or_never)


def _amend_the_page(server: Any) -> None:
    serve = server._static

    async def serve_amended(request: Any) -> Any:
        response = await serve(request)
        for amendment in AMENDMENTS:
            if amendment.path == request.path:
                response.text = response.text.replace(amendment.old, amendment.new)
        if request.path == "/preview.css":
            response.text += files(__package__).joinpath("page.css").read_text(encoding="utf-8")
        return response

    server._static = serve_amended


def _lose_no_clicks(preview: Any) -> None:
    """Left alone, the preview drops a click that meets a refresh, or comes from a page yet to show one.

    And a page that was turned back to earlier messages would never show the answer.
    """
    act, refresh, turn = preview._action, preview.refresh, asyncio.Lock()

    async def act_in_turn(page_id: str | None, action: Any) -> Any:
        async with turn:
            if isinstance(action, dict) and "published_revision" in action:
                page = preview._get_page(page_id)
                action["published_revision"] = page.revision
                if action.get("kind") in ("click", "select", "run_command", "send_message"):
                    page.target_id = page.window_end_id = None
            return await act(page_id, action)

    async def refresh_in_turn() -> None:
        async with turn:
            await refresh()

    preview._action, preview.refresh = act_in_turn, refresh_in_turn


def _open_at_the_latest_message(preview: Any) -> None:
    """Left alone, every new page opens at the message that was the latest when the demo began."""
    preview._initial_target = lambda _viewer, _channel_id: None


def _quotes_end_with_their_line(text: str) -> str:
    """Left alone, a quote takes in the lines after it, as in Markdown but not in Discord."""
    return re.sub(r"(?m)^(> .*\n)(?!>)", r"\1\n", _discord_multiline_quotes(text))


def _reused_parser(policy: Mapping[str, bool | str], context: Mapping[str, Any]) -> Any:
    """Left alone, the preview builds a parser for every text in the channel at every click."""
    parser, its_context = _parser_for(tuple(policy.items()))
    its_context.clear()
    its_context.update(context)
    return parser


@cache
def _parser_for(policy: tuple[tuple[str, bool | str], ...]) -> tuple[Any, dict[str, Any]]:
    context: dict[str, Any] = {}
    return _markdown_parser(dict(policy), context), context


class _QuickPictures(MediaWorker):
    """Left alone, the preview starts a process for each picture each time it appears, and drops any past eight."""

    _decode_once = staticmethod(lru_cache(maxsize=128)(_process_media))

    async def validate(self, key: str, blob: bytes, *, media_time: float | None = None) -> MediaInfo:
        return self._decode_once(blob, media_time)
