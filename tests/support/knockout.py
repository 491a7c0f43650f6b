"""Plays a tournament through its card and threads, on a game night."""

from bot.ui.features.tournament.controls import TournamentControl
from bot.ui.kit.ids import Control
from tests.support import simulator
from tests.support.seen import arguments_of


class Knockout:
    """Ann organises it, and does not play."""

    def __init__(self, night):
        self.night = night
        self.entrants = []

    async def open(self, entrants, game="pigs", **options):
        night = self.night
        card = await night.command(night.ann, "tournament start", game=game, **options)
        self.id = int(arguments_of(card.button(TournamentControl.JOIN))[0])
        for number in range(entrants):
            self.entrants.append(night.member(f"Pig{number}"))
            await self.press(self.entrants[-1], TournamentControl.JOIN)
        return self

    async def begin(self, entrants, game="pigs", **options):
        await self.open(entrants, game, **options)
        await self.press(self.night.ann, TournamentControl.START)
        return self

    def cards(self):
        """The messages of the channel that are a card or a podium."""
        return [seen for seen in self.night.messages() if seen.embeds and not seen.live]

    @property
    def card(self):
        [card] = self.cards()
        return card

    @property
    def threads(self):
        return sorted(self.night.channel.threads, key=lambda thread: thread.id)

    async def press(self, person, control):
        answer = await self.night.press(person, control, self.card)
        await self.settle()
        return answer

    async def settle(self):
        """Let the requests go out that wait for their turn with the bot token."""
        await self.night.wait(0.5)

    async def state(self):
        return await self.night.services.store.tournaments.find(self.id)

    async def match(self, number):
        """A match's thread and its two players, the top one first."""
        state = await self.state()
        [thread] = (thread for thread in self.threads if thread.id == state.matches[number].thread)
        return thread, *[await self.seed(seed) for seed in state.bracket.players(number)]

    async def seed(self, seed):
        user_id = (await self.state()).by_seed[seed].user_id
        return next(person for person in self.night.people if person.id == user_id)

    async def ready(self, thread, *people):
        for person in people:
            await self.night.press(person, Control.JOIN, self.night.scorepad(thread))

    async def win(self, thread, winner):
        """The running game of Pigs to 50 goes to this person."""
        if self.night.in_turn(thread) is not winner:
            self.night.throws("dot+plain")
            await self.night.move(thread)
        self.night.throws("jowler+jowler")
        await self.night.move(thread)
        await self.settle()

    async def top_wins(self, number):
        thread, top, bottom = await self.match(number)
        await self.ready(thread, top, bottom)
        await self.win(thread, top)

    async def play_out(self):
        """Everyone turns up, and the dice decide."""
        while (state := await self.state()).live:
            for number in state.undecided:
                thread, *players = await self.match(number)
                if (table := await self.night.table(thread)) and table.awaited:
                    await self.ready(thread, *(p for p in players if table.number_of(p.id) in table.awaited))
                await self.night.finish(thread)
            await self.night.wait(11)
        return state


def pinged(night, channel):
    """Whom each message that the bot posted in a channel notified."""
    posts = (r for r in night.env.http_requests if (r.method, r.path) == ("POST", f"/channels/{channel.id}/messages"))
    return [sorted(simulator.notified(post.json)) for post in posts]
