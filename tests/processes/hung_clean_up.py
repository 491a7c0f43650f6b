import asyncio
import sys

from bot.runtime import lifetime


def run():
    async def main():
        try:
            print("ready", file=sys.stderr)  # noqa: T201
            await asyncio.Event().wait()
        finally:
            await asyncio.Event().wait()

    lifetime.STOPPING_SECONDS = 0.05
    lifetime.run_until_signalled(main())
