import asyncio
from contextlib import asynccontextmanager


@asynccontextmanager
async def in_its_own_task(manager):
    """simcord has to end in the context that it began in, as a fixture does not."""
    entered, done = asyncio.Future(), asyncio.Event()

    async def hold():
        async with manager as value:
            entered.set_result(value)
            await done.wait()

    holder = asyncio.create_task(hold())
    await asyncio.wait([entered, holder], return_when=asyncio.FIRST_COMPLETED)
    try:
        yield entered.result() if entered.done() else holder.result()
    finally:
        done.set()
        await holder
