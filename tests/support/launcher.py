"""`python -m tests.support.launcher PORT ...` is `python -m bot ...`, with Discord's addresses moved to loopback."""

import runpy
import sys

import discord
import yarl

LOOPBACK = "127.0.0.1"


def stay_on_loopback(event, arguments):
    """An audit hook, so that not even a mistake in a test can look up or reach another host."""
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host != LOOPBACK:
        raise RuntimeError(f"A test tried to reach {host}")


if __name__ == "__main__":
    sys.addaudithook(stay_on_loopback)
    port = int(sys.argv.pop(1))
    discord.http.Route.BASE = f"http://{LOOPBACK}:{port}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{LOOPBACK}:{port}/socket")
    runpy.run_module("bot", run_name="__main__", alter_sys=True)
