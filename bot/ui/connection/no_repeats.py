"""Keeps discord.py from repeating a request for a new thread.

It repeats any request after a 5xx or a reset connection. But the first may have made the thread all the same, and
Discord takes no nonce for one. The caller gets an error instead, and can look for the thread before it tries again.
"""

import re

import aiohttp

_NEW_THREAD = re.compile(r"/channels/\d+/threads$")  # one that hangs from a message cannot be made twice


def threads_are_asked_for_once() -> aiohttp.TraceConfig:
    """Return the `http_trace` for a discord.py client."""
    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(_after_an_answer)
    trace.on_request_exception.append(_after_an_error)
    return trace


async def _after_an_answer(_session: object, _context: object, request: aiohttp.TraceRequestEndParams) -> None:
    if request.response.status >= 500 and _NEW_THREAD.search(request.url.path):
        request.response.release()
        raise aiohttp.ClientError(f"Discord answered {request.response.status}")


async def _after_an_error(_session: object, _context: object, request: aiohttp.TraceRequestExceptionParams) -> None:
    if isinstance(request.exception, OSError) and _NEW_THREAD.search(request.url.path):
        raise aiohttp.ClientError("the connection failed")
