"""discord.py, over real HTTP, asks only once for a thread."""

import asyncio

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from discord.http import HTTPClient, Route

from bot.ui.connection.workarounds import ask_for_threads_once


async def test_a_server_error_is_repeated_for_a_message_but_not_for_a_thread(monkeypatch):
    asked = []

    async def fail_at_first(request):
        asked.append(request.path)
        failing = request.method == "POST" and asked.count(request.path) == 1
        return web.json_response({}, status=502 if failing else 200)

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", fail_at_first)
    http = HTTPClient(asyncio.get_running_loop(), http_trace=ask_for_threads_once())
    async with TestServer(app) as server:
        monkeypatch.setattr(Route, "BASE", str(server.make_url("")))
        await http.static_login("token")
        with pytest.raises(aiohttp.ClientError):
            await http.request(Route("POST", "/channels/1/threads"))
        await http.request(Route("POST", "/channels/1/messages"))
        await http.close()
    assert asked[1:] == ["/channels/1/threads", "/channels/1/messages", "/channels/1/messages"]
