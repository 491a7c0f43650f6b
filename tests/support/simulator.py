"""Everything that the tests need of simcord's internals."""

import asyncio
import math
import pickle
import time
import weakref
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace
from unittest.mock import AsyncMock, patch

import discord
import simcord
from simcord import _runtime, _settlement, components, gateway, interactions, results
from simcord.actors import _component_interaction
from simcord.backend import serializers
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType
from simcord.http import router
from simcord.results import to_discord_message

PATIENCE = 120  # seconds of real time for the bot to fall idle
GLANCE = 0.02  # seconds between looks at whether it has, if nothing prompts one
BUSY_STEPS = 100  # of the event loop between looks, while it has work in hand


@asynccontextmanager
async def simulate(client, emojis=()):
    """A timer fires only when a test moves the clock, however slow the machine is."""
    env = simcord.Env(client, settle_timeout=PATIENCE)
    watch = _IdleWatch(env)
    with (
        patch.object(_settlement, "_callback_fire_time", _never_by_itself),
        patch.object(_runtime, "_CallbackRecord", _callback_record),
        patch.object(simcord.Env, "_schedule_timer", staticmethod(watch.timer_set)),
        patch("simcord.env.asyncio", SimpleNamespace(**vars(asyncio) | {"wait": watch.wait})),
        patch.object(simcord.Env, "_validate_idle", lambda *_: GLANCE),
        patch.object(components, "deepcopy", _copied),
        patch.object(results, "deepcopy", _copied),
        patch.object(gateway, "copy", SimpleNamespace(deepcopy=_copied)),
        patch.object(router, "copy", SimpleNamespace(deepcopy=_copied)),
    ):
        # Not simcord.run, which has to end in the context that it began in, as a fixture does not.
        for name in emojis:
            env.backend.create_application_emoji(name)
        await env.start()
        try:
            yield env
        finally:
            await env.shutdown()
        env.raise_errors()


class _IdleWatch:
    """Prompts a look whenever the bot may have fallen idle. simcord notices a task end, but not go to sleep."""

    def __init__(self, env):
        self._env = env
        self._prompts = set()

    def timer_set(self, timer, callback, *_):
        if callback is asyncio.futures._set_result_unless_cancelled or self._due(timer):
            for prompt in self._prompts:
                prompt.cancel()

    async def wait(self, tasks, *, timeout=None, return_when=asyncio.ALL_COMPLETED):  # noqa: ASYNC109
        if timeout != GLANCE:
            return await asyncio.wait(tasks, timeout=timeout, return_when=return_when)
        ready = asyncio.get_running_loop()._ready
        if ready or any(map(self._due, self._env._work.callbacks)):
            for _ in range(BUSY_STEPS):
                await asyncio.sleep(0)
                if not ready:
                    break
            return None
        self._prompts.add(prompt := asyncio.Future())
        try:
            return await asyncio.wait([*tasks, prompt], timeout=timeout, return_when=return_when)
        finally:
            self._prompts.remove(prompt)

    def _due(self, callback):
        return callback.when is None or callback.when <= self._env._virtual_time


class _StepRecord:
    """Of a callback that the event loop holds. simcord's own is in a cycle with it, and so outlives it as garbage."""

    when = real_handle = _held = None

    def __init__(self, label):
        self.label = label

    @property
    def handle(self):
        return self._held and self._held()

    @handle.setter
    def handle(self, handle):
        self._held = weakref.ref(handle)


def _callback_record(handle, when, label, timer_record=_runtime._CallbackRecord):
    return _StepRecord(label) if when is None else timer_record(handle, when, label)


def _copied(value):
    return pickle.loads(pickle.dumps(value))  # several times as fast as deepcopy


def _never_by_itself(state, timer):
    return math.inf if timer.when > state.virtual_time else 0


async def replace_bot(env, client, down_for):
    """No bot runs while the time passes."""
    detach = env._detach_bot

    async def detach_and_wait():
        await detach()
        env.backend.advance_clock(down_for)

    with patch.object(env, "_detach_bot", detach_and_wait):
        await env.restart_bot(client)


def public_messages(env, channel):
    """As the simulator holds them, the oldest first."""
    held = env.backend.messages.get(channel.id, {})
    return [held[message_id] for message_id in sorted(held) if not held[message_id].is_ephemeral]


def as_received(env, held):
    return to_discord_message(env, held)


def snapshot(env, message):
    """The message as it stands on someone's screen, which may go stale."""
    return _copied(env.backend.get_message(message.channel.id, message.id))


async def send_click(person, stored, custom_id, values=None):
    """Unlike simcord's own click, this sends any id on any copy of a message."""
    data = {"component_type": 2} if values is None else {"component_type": 3, "values": values}
    return await _component_interaction(person, stored, data | {"custom_id": custom_id})


@asynccontextmanager
async def at_once(env):
    """Interactions sent in the block reach the bot before it has answered any of them."""
    with patch.object(env, "_settle_internal", AsyncMock()):
        yield
    await env.settle()


def slow_discord(env, delay):
    """Each request takes `delay()` seconds of real time, so that others can queue behind it."""
    return _before_each_request(env, lambda _route: asyncio.to_thread(time.sleep, delay()))


def sluggish_discord(env, seconds, only=None):
    """Each request, or each with one method, takes so long on the virtual clock."""
    return _before_each_request(env, lambda route: asyncio.sleep(seconds if only in (None, route.method) else 0))


@contextmanager
def _before_each_request(env, wait):
    def slowed(transport):
        request = transport.request

        async def slow_request(route, *args, **kwargs):
            await wait(route)
            return await request(route, *args, **kwargs)

        return patch.object(transport, "request", slow_request)

    with slowed(env._webhook_adapter), slowed(env.bot.http):
        yield


async def gateway_event(env, name, *arguments):
    with env._bot_scope():
        env.bot.dispatch(name, *arguments)
    await env.settle()


def attached(env, attachment):
    return env.backend.cdn.get(attachment.url)


def deny_the_bot(env, channel, permissions):
    overwrite = Overwrite(env.backend.bot_user.id, OverwriteType.MEMBER, deny=permissions.value)
    env.backend.set_overwrite(channel.id, overwrite)


def notified(post):
    """Whom the body of a new message notifies."""
    silent = discord.MessageFlags._from_value(post.get("flags") or 0).suppress_notifications
    return [] if silent else [int(user) for user in post["allowed_mentions"].get("users", [])]


@contextmanager
def rewriting_interactions(rewrite):
    """`rewrite` changes each interaction's payload in place, for what simcord does not model."""
    build = interactions.base_payload

    def rewritten(*args, **kwargs):
        record, payload = build(*args, **kwargs)
        rewrite(payload)
        return record, payload

    with patch.object(interactions, "base_payload", rewritten):
        yield


async def set_locked(env, thread, locked):
    held = env.backend.get_channel(thread.id)
    held.thread_metadata.locked = locked
    env.backend.emit("THREAD_UPDATE", dict(serializers.channel_payload(env.backend, held)))
    await env.settle()


async def set_available(env, guild, available):
    cached = env.bot.get_guild(guild.id)
    cached.unavailable = not available
    await gateway_event(env, "guild_available" if available else "guild_unavailable", cached)


async def new_thread(env, parent, owner, name="thread", **details):
    thread = env.backend.create_thread(parent.id, name, owner.id, **details)
    await env.settle()
    return next(handle for handle in parent.threads if handle.id == thread.id)


async def as_the_bot(env, work):
    """Await a coroutine as if the bot had begun it, so that the simulator follows its tasks and timers."""
    with env._bot_scope():
        task = asyncio.ensure_future(work)
    await env.settle()
    return await task
