"""Serves the demo's page on this computer only, and keeps each open tab up to date over a WebSocket."""

import asyncio
import json
import mimetypes
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import simcord
from aiohttp import WSMsgType, web

from bot.demo.commands import CommandLine
from bot.demo.simulation import FONTS, POLL_SECONDS, Demo, NotDone
from bot.demo.view import Json, describe_message, describe_server
from bot.errors import Fatal
from bot.ui.art import pictures

HOST = "127.0.0.1"
PAGE = Path(__file__).parent / "page"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_UNCHANGING = {"Cache-Control": "max-age=86400, immutable"}
STOPPING_SECONDS = 0.1  # a tab's socket never ends by itself


@asynccontextmanager
async def serve_page(demo: Demo, port: int | None = None) -> AsyncIterator[str]:
    """Serve the page, and yield its address. That holds a secret, so no other site or user can reach the demo."""
    root = f"/{secrets.token_urlsafe(12)}/"
    runner = web.AppRunner(_application(demo, root), access_log=None, shutdown_timeout=STOPPING_SECONDS)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, HOST, port or 0).start()
        except OSError as error:
            raise Fatal(f"The demo cannot be served: {error}. If the port is taken, choose another.") from None
        yield f"http://{HOST}:{runner.addresses[0][1]}{root}"
    finally:
        await runner.cleanup()


def _application(demo: Demo, root: str) -> web.Application:
    dismissed: set[int] = set()

    async def elsewhere(_request: web.Request) -> web.Response:
        raise web.HTTPNotFound(text="Open the whole address that the demo printed.")

    async def index(_request: web.Request) -> web.FileResponse:
        return web.FileResponse(PAGE / "index.html")

    async def avatar(_request: web.Request) -> web.Response:
        return web.Response(body=pictures()["pig_trotter"], content_type="image/png", headers=_UNCHANGING)

    async def file(request: web.Request) -> web.Response:
        path = request.match_info["path"]
        if (data := demo.file(path)) is None:
            raise web.HTTPNotFound
        kind = mimetypes.guess_type(path)[0]
        return web.Response(body=data, content_type=kind, headers=_UNCHANGING)

    async def socket(request: web.Request) -> web.WebSocketResponse:
        connection = web.WebSocketResponse(compress=False)
        await connection.prepare(request)
        await _Tab(demo, connection, dismissed).serve()
        return connection

    async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    app = web.Application()
    app.on_response_prepare.append(add_headers)
    app.add_routes(
        [
            web.get(root, index),
            web.get(f"{root}avatar.png", avatar),
            web.get(f"{root}socket", socket),
            web.get(f"{root}cdn/{{path:.+}}", file),
            web.static(f"{root}fonts", FONTS),
            web.static(f"{root}page", PAGE),
            web.get("/{path:.*}", elsewhere),
        ]
    )
    return app


class _Tab:
    """One open page, which shows one channel as one person sees it.

    The page sends requests, each with a `number` and a `kind`. Each gets a reply with that number, and a `result` or
    an `error`. Whenever something changes, the page is sent a `view`.
    """

    def __init__(self, demo: Demo, socket: web.WebSocketResponse, dismissed: set[int]) -> None:
        self._demo, self._socket, self._dismissed = demo, socket, dismissed
        self._person, self._channel = demo.people[0], demo.channel
        self._revision: int | None = None  # as last shown; None until the page has said what it wants to see
        self._sent: dict[int, str] = {}

    async def serve(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            following = tasks.create_task(self._follow())
            async for received in self._socket:
                if received.type is WSMsgType.TEXT:
                    tasks.create_task(self._reply(received.json()))
            following.cancel()

    async def _follow(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if self._revision not in (None, self._demo.revision):
                await self._show()

    async def _show(self) -> None:
        """Send the view: the server, the order of the channel's messages, and those that the page lacks."""
        demo, viewer_id = self._demo, self._person.id
        self._revision = demo.revision
        self._channel = demo.channels().get(self._channel.id, demo.channel)
        shown = [each for each in demo.messages(self._channel.id, viewer_id) if each.id not in self._dismissed]
        messages = {each.id: describe_message(each, viewer_id) for each in shown}
        earlier, self._sent = self._sent, {key: json.dumps(message) for key, message in messages.items()}
        view = {
            "server": describe_server(demo, viewer_id),
            "person": str(viewer_id),
            "channel": str(self._channel.id),
            "order": list(map(str, messages)),
            "changed": [message for key, message in messages.items() if earlier.get(key) != self._sent[key]],
        }
        await self._send({"view": view})

    async def _reply(self, request: Json) -> None:
        try:
            reply = {"result": await self._act(request)}
        except (NotDone, simcord.SetupError, simcord.BackendError) as error:
            reply = {"error": str(error)}
        if request["kind"] != "suggest":
            await self._show()
        await self._send({"number": request["number"], **reply})

    async def _act(self, request: Json) -> object:
        demo, person, channel = self._demo, self._person, self._channel
        match request:
            case {"kind": "open", "person": person_id, "channel": channel_id}:
                self._person = next((each for each in demo.people if str(each.id) == person_id), person)
                self._channel = next((c for c in demo.channels().values() if str(c.id) == channel_id), demo.channel)
            case {"kind": "suggest", "text": line}:
                return [each._asdict() for each in await CommandLine(demo, person, channel, line).suggest()]
            # A button on the welcome has a command for its id.
            case {"kind": "send", "text": line} | {"kind": "press", "id": line} if line.startswith("/"):
                await CommandLine(demo, person, channel, line).run()
            case {"kind": "send", "text": text}:
                await demo.say(person, channel, text)
            case {"kind": "press", "message": message_id, "id": custom_id}:
                await demo.press(person, int(message_id), custom_id, request.get("values"))
            case {"kind": "dismiss", "message": message_id}:
                self._dismissed.add(int(message_id))
        return None

    async def _send(self, data: Json) -> None:
        with suppress(ConnectionError):  # the tab has just been closed
            await self._socket.send_json(data)
