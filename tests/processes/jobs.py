"""Toy jobs. They have a module of their own so that a worker process can import them."""

import asyncio
import os

from bot.errors import Fatal


async def own_process_id(progress):
    progress(0.5)
    return os.getpid()


async def give_up(progress):
    raise Fatal("There is no room.")


async def crash(progress):
    os._exit(3)


async def never_finish(progress):
    """Its progress is its process id."""
    progress(os.getpid())
    await asyncio.Event().wait()
