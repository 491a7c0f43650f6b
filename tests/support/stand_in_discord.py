"""Just enough of Discord, on loopback, for the real program to sign in and stay connected."""

import asyncio
import base64
import json
import time
from collections import Counter
from contextlib import asynccontextmanager
from email.utils import formatdate

from aiohttp import web

from tests.support.postgres import free_port

APPLICATION_ID = 800_000_000_000_000_008
TOKEN = base64.b64encode(b"%d" % APPLICATION_ID).decode() + ".made-up.for-these-tests"
OPAQUE_TOKEN = "accepted-but-naming-no-id"
WRONG_TOKEN = "one.that-discord.never-issued"

_USER = {"id": str(APPLICATION_ID), "username": "Trotter", "discriminator": "0", "avatar": None, "bot": True}
_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11


def _json(body, status=200):
    # discord.py takes it for text if the content type names a charset.
    return web.Response(body=json.dumps(body).encode(), status=status, content_type="application/json")


class StandInDiscord:
    """Its port refuses connections until `listen`."""

    sign_ins_left = 1000

    def __init__(self):
        self.port = free_port()
        self.interactions_endpoint = None
        self.application = {}  # its settings in the developer portal
        self.server_commands = {}  # names, by the id of a server that the application is in
        self.clock_ahead = 0  # seconds
        self.close_code = None  # the gateway's answer to an IDENTIFY, instead of READY
        self.failures = Counter()  # by the last part of a path: how many requests are yet to get a 503
        self.identified = asyncio.Queue()
        self.registered = asyncio.Queue()
        self.goodbyes = asyncio.Queue()  # the codes with which the bot closed its connections
        self._sockets = []
        app = web.Application(middlewares=[self._admit])
        app.add_routes(
            [
                web.get("/api/users/@me", self._user),
                web.get("/api/oauth2/applications/@me", self._application),
                web.get("/api/gateway/bot", self._directions),
                web.put("/api/applications/{id}/commands", self._commands),
                web.route("*", "/api/applications/{id}/guilds/{server}/commands", self._server_commands),
                web.get("/socket", self._gateway),
            ]
        )
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)

    async def listen(self, ssl_context=None):
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, ssl_context=ssl_context).start()

    async def hang_up(self):
        while self._sockets:
            await self._sockets.pop().close(code=4000)

    async def close(self):
        await self._runner.cleanup()

    @property
    def _gateway_url(self):
        return f"ws://127.0.0.1:{self.port}/socket"

    @web.middleware
    async def _admit(self, request, handler):
        name = request.path.rpartition("/")[2]
        if self.failures[name]:
            self.failures[name] -= 1
            return _json({"code": 0, "message": "Unavailable"}, 503)
        if name != "socket" and request.headers.get("Authorization") not in (f"Bot {TOKEN}", f"Bot {OPAQUE_TOKEN}"):
            return _json({"code": 0, "message": "401: Unauthorized"}, 401)
        response = await handler(request)
        if self.clock_ahead:
            response.headers["Date"] = formatdate(time.time() + self.clock_ahead, usegmt=True)
        return response

    async def _user(self, request):
        return _json(_USER)

    async def _application(self, request):
        unused = {"description": "", "icon": None, "bot_public": True, "bot_require_code_grant": False}
        known = {"id": str(APPLICATION_ID), "name": "Trotter", "owner": _USER, "verify_key": ""}
        return _json(unused | known | {"interactions_endpoint_url": self.interactions_endpoint} | self.application)

    async def _directions(self, request):
        limit = {"total": 1000, "remaining": self.sign_ins_left, "reset_after": 3_600_000, "max_concurrency": 1}
        return _json({"url": self._gateway_url, "shards": 1, "session_start_limit": limit})

    async def _commands(self, request):
        self.registered.put_nowait({command["name"] for command in await request.json()})
        return _json([])

    async def _server_commands(self, request):
        server = int(request.match_info["server"])
        if server not in self.server_commands:
            return _json({"code": 50001, "message": "Missing Access"}, 403)
        if request.method == "PUT":
            self.server_commands[server] = [command["name"] for command in await request.json()]
        command = {"id": "1", "application_id": str(APPLICATION_ID), "description": "Old"}
        return _json([command | {"name": name} for name in self.server_commands[server]])

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self._sockets.append(socket)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 45_000}})
        async for message in socket:
            await self._answer(socket, **message.json())
        self.goodbyes.put_nowait(socket.close_code)
        return socket

    async def _answer(self, socket, op, d):
        if op == _HEARTBEAT:
            await socket.send_json({"op": _HEARTBEAT_ACK})
        elif op == _RESUME:
            await socket.send_json({"op": _DISPATCH, "t": "RESUMED", "s": 2, "d": {}})
        elif op == _IDENTIFY and self.close_code:
            await socket.close(code=self.close_code)
        elif op == _IDENTIFY:
            session = {"session_id": "session", "resume_gateway_url": self._gateway_url, "shard": d["shard"]}
            ready = session | {"user": _USER, "guilds": []}
            await socket.send_json({"op": _DISPATCH, "t": "READY", "s": 1, "d": ready})
            self.identified.put_nowait(d)


@asynccontextmanager
async def stand_in_discord(*, listening=True):
    discord = StandInDiscord()
    if listening:
        await discord.listen()
    try:
        yield discord
    finally:
        await discord.close()
