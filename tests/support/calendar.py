"""Moves a game night through the days of a server that has a home channel."""

from datetime import datetime
from zoneinfo import ZoneInfo

from bot.storage.daily import Try, day_of
from bot.tables.players import Person
from bot.ui.features.schedule.cards import CardControl
from bot.ui.features.schedule.morning import TODAYS_PUZZLES
from tests.support import simulator

ZONE = ZoneInfo("Europe/Berlin")


class Calendar:
    """The simulator's clock starts on Thursday 1 January 2026."""

    def __init__(self, night):
        self.night = night

    @property
    def now(self):
        return self.night.env.now().timestamp()

    def moment(self, day, at, month=1):
        return datetime.fromisoformat(f"2026-{month:02}-{day:02} {at}").replace(tzinfo=ZONE).timestamp()

    async def go(self, day, at, month=1):
        """Jump to a local time, and give what is then due some seconds to happen."""
        assert self.moment(day, at, month) >= self.now
        await self.night.skip(self.moment(day, at, month) - self.now)
        await self.night.wait(10)

    async def down_until(self, day, at, month=1):
        await self.night.restart(down_for=self.moment(day, at, month) - self.now)
        await self.night.wait(15)

    async def set_home(self, **options):
        options = {"channel": self.night.channel, "timezone": ZONE.key} | options
        return self.night.answer(await self.night.ann.slash(self.night.channel, "settings home", **options))

    async def add(self, event="party", day="friday", time="20:00", **options):
        await self.night.wait(3)  # for the limit on commands
        return await self.night.command(self.night.ann, "schedule add", event=event, day=day, time=time, **options)

    async def listing(self):
        return await self.night.command(self.night.ann, "schedule list")

    async def solve(self, person, name, right=5):
        """Finish today's daily in this server."""
        daily, day, attempt = self.night.services.store.daily, day_of(self.now), Try(day_of(self.now))
        for number in range(5):
            attempt = attempt.answered(0, 0, right=number < right)
            await daily.save_answer(person.id, attempt, last=number == 4, now=self.now)
        await daily.enter(self.night.guild.id, day, Person(person.id, name))

    def cards(self):
        """Those that still take names."""
        return [seen for seen in self.night.messages() if seen.each(CardControl.IN)]

    def latest(self, seen):
        return next(each for each in self.night.messages() if each.id == seen.id)

    def mornings(self):
        return [seen for seen in self.night.messages() if seen.each(TODAYS_PUZZLES)]

    def sent(self):
        """The body of each message that the bot has posted with its own token."""
        requests = self.night.env.http_requests
        return [r.json for r in requests if r.method == "POST" and r.path.endswith("/messages")]

    def pings(self):
        """The people and the roles that each post notified, of those posts that notified any."""
        found = [
            (simulator.notified(post), list(map(int, post["allowed_mentions"].get("roles", []))))
            for post in self.sent()
        ]
        assert not any(post["allowed_mentions"].get("parse") for post in self.sent())
        return [(people, roles) for people, roles in found if people or roles]
