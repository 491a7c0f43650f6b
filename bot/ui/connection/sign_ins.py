"""Keeps within Discord's daily limit on sign-ins to the gateway. A bot that passes it has its token reset."""

import asyncio
import logging

import discord

log = logging.getLogger(__name__)

RESERVE = 20  # sign-ins that are never spent, since other processes may be spending some too


def seconds_to_wait(limits: discord.SessionStartLimits, needed: int, *, ration: bool) -> float:
    """Return how long to wait before making so many sign-ins.

    With `ration`, once half of the day's are gone the rest are spread over the time that is left. So a bot that
    crashes at every start slows down, and can still start soon after it is mended.
    """
    spare, until_reset = limits.remaining - RESERVE, limits.reset_after / 1000
    if limits.remaining >= limits.total / 2:
        return 0
    if spare < needed:
        return until_reset + 1
    return until_reset * needed / spare if ration else 0


async def wait_for_sign_ins(client: discord.AutoShardedClient, needed: int, *, ration: bool) -> None:
    """Ask Discord how many sign-ins are left today, and wait if they are few."""
    limits = await client.fetch_session_start_limits()
    if wait := seconds_to_wait(limits, needed, ration=ration):
        log.warning(
            "Only %d of today's %d sign-ins to Discord are left, so waiting %.0f s. Is the bot crashing as it starts?",
            *(limits.remaining, limits.total, wait),
        )
        await asyncio.sleep(wait)
