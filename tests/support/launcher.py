"""`python -m tests.support.launcher PORT ...` is `python -m bot ...`, with Discord's addresses moved to loopback."""

import asyncio
import fcntl
import os
import runpy
import sys
import termios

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


def _shorten_sleeps(times):
    sleep = asyncio.sleep
    asyncio.sleep = lambda seconds, result=None: sleep(seconds / times, result)


def launch(port, *words):
    sys.addaudithook(stay_on_loopback)
    sys.argv[1:] = words
    if times := os.environ.get("TEST_SPEED_UP"):
        _shorten_sleeps(float(times))
    discord.http.Route.BASE = f"{os.environ.get('TEST_SCHEME', 'http')}://{LOOPBACK}:{port}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{LOOPBACK}:{port}/socket")
    runpy.run_module("bot", run_name="__main__", alter_sys=True)


def launch_in_terminal(device, port):
    terminal = os.open(device, os.O_RDWR)
    fcntl.ioctl(terminal, termios.TIOCSCTTY)
    sys.stdin = os.fdopen(os.dup2(terminal, 0))
    os.dup2(terminal, 2)
    launch(port)


if __name__ == "__main__":
    launch(*sys.argv[1:])
