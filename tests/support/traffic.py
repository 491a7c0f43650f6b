"""The requests that the bot sends to the simulated Discord."""

from contextlib import contextmanager
from typing import NamedTuple

from tests.support import simulator


class Request(NamedTuple):
    method: str
    route: str  # "interactions" for a first answer, "webhooks" for what follows one, "channels" for the bot token


@contextmanager
def requests_made(env):
    """A list that grows by each request made during the block."""
    made = []

    async def note(route):
        made.append(Request(route.method, route.path.split("/")[1]))

    with simulator._before_each_request(env, note):
        yield made
