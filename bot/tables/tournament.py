"""A tournament from its sign-up to its podium. It is immutable: each method returns the tournament after an event."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from random import Random
from typing import NamedTuple, Self

from bot.tables.bracket import FINAL, NOBODY, Bracket, rounds_after
from bot.tables.formats.match import MatchFormat
from bot.tables.options import Options
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.tables.results import START_RATING
from bot.tables.table import Phase, StopReason, Table
from bot.words import Message

FEWEST_ENTRANTS, MOST_ENTRANTS = 3, 64
BEST_OF = (1, 3)
PAUSE_SECONDS = 10  # between the games of one match
LATEST_START = 600  # seconds; if the bot was away for longer, those who waited have gone
ENDED = Message("That tournament has ended.")


class Stage(StrEnum):
    SIGN_UP = "sign-up"
    RUNNING = "running"
    FINISHED = "finished"
    STOPPED = "stopped"  # by an organiser, or because its channel has gone
    CLOSED = "closed"  # its sign-up ran out


class Decision(StrEnum):
    """How a match was decided."""

    PLAYED = "played"
    ABSENCE = "absence"  # someone was not ready in time
    WALKOVER = "walkover"  # someone withdrew, or there was no opponent
    SEEDING = "seeding"  # after two games with no result


class Trouble(StrEnum):
    """Why a match is held up."""

    NO_THREAD = "no thread"
    UNSEEN = "unseen"


class Entrant(NamedTuple):
    user_id: int
    name: str
    seed: int | None = None  # from the start
    withdrawn: bool = False


class Match(NamedTuple):
    """The progress of a match whose two sides are known."""

    winner: int | None = None  # a seed, or NOBODY
    decision: Decision | None = None
    thread_id: int | None = None
    thread_lost: bool = False  # it was deleted or stayed locked, so the match needs another
    game_id: int | None = None  # of its latest game, chosen before the table is opened
    opens_at: float = 0  # when that table is due
    ready_check: bool = True  # whether that table waits for Ready
    top_wins: int = 0
    bottom_wins: int = 0
    voids: int = 0  # games with no result, except those that a failure of the bot or of Discord ended
    trouble: Trouble | None = None

    @property
    def thread(self) -> int | None:
        """The id of its thread, if it has one that can be used."""
        return None if self.thread_lost else self.thread_id


@dataclass(frozen=True)
class Tournament:
    id: int
    guild_id: int
    channel_id: int
    kind: str
    options: Options
    best_of: int
    language: str
    closes_at: float  # when the sign-up ends, unless it has been started
    starts_itself: bool = False  # at that time, if enough have entered
    organiser_id: int | None = None
    invited: tuple[int, ...] = ()  # the people whom its card pings
    role_id: int | None = None  # likewise
    stage: Stage = Stage.SIGN_UP
    entrants: tuple[Entrant, ...] = ()  # as they joined. Whoever used /forget-me is missing, and counts as withdrawn
    seeds: int = 0  # how many started
    matches: Mapping[int, Match] = field(default_factory=dict)  # by their numbers in the bracket
    milestones: int = 0  # rounds that have begun to open, plus those wholly open, when the card last moved down

    @property
    def live(self) -> bool:
        return self.stage in (Stage.SIGN_UP, Stage.RUNNING)

    @cached_property
    def bracket(self) -> Bracket:
        return Bracket(self.seeds, {number: m.winner for number, m in self.matches.items() if m.winner is not None})

    @cached_property
    def by_seed(self) -> dict[int, Entrant]:
        return {entrant.seed: entrant for entrant in self.entrants if entrant.seed}

    @property
    def withdrawn(self) -> set[int]:
        """The seeds of those who have withdrawn, were removed or asked to be forgotten."""
        return set(range(1, self.seeds + 1)) - {seed for seed, e in self.by_seed.items() if not e.withdrawn}

    @property
    def undecided(self) -> dict[int, Match]:
        """The matches that are open or about to open, in the order of play."""
        due = self.bracket.due if self.stage is Stage.RUNNING else []
        return {number: self.matches[number] for number in due if number in self.matches}

    @property
    def without_threads(self) -> list[int]:
        """The undecided matches that need a thread, in the order of play."""
        return [number for number, match in self.undecided.items() if not match.thread]

    @property
    def troubles(self) -> set[Trouble]:
        return {match.trouble for match in self.undecided.values() if match.trouble}

    @property
    def champion(self) -> Entrant | None:
        return self.by_seed.get(self.bracket.results.get(FINAL, NOBODY))

    def entrant(self, user_id: int) -> Entrant | None:
        return next((entrant for entrant in self.entrants if entrant.user_id == user_id), None)

    def is_in(self, user_id: int) -> bool:
        """Return whether a person has entered and can still win."""
        entrant = self.entrant(user_id)
        if entrant is None or entrant.withdrawn or not self.live:
            return False
        return entrant.seed is None or self.bracket.place(entrant.seed) is None

    def knows_what_follows(self, number: int) -> bool:
        """Return whether the match after this one has its thread, or will never get one."""
        following = self.matches.get(number // 2, Match())
        return not self.live or bool(following.thread_id or following.decision)

    def format_of(self, number: int) -> MatchFormat:
        """Return the format of the table for a match's next game."""
        match = self.matches[number]
        return MatchFormat(self.id, *self.bracket.slot(number), self.best_of, match.top_wins, match.bottom_wins)

    # What people do.

    def joined(self, person: Person) -> Self:
        if self.entrant(person.user_id) and self.stage is Stage.SIGN_UP:
            return self
        self._require_sign_up()
        if len(self.entrants) >= MOST_ENTRANTS:
            raise Refusal(Message("All {places} places are taken. Try again if someone leaves.", places=MOST_ENTRANTS))
        return replace(self, entrants=(*self.entrants, Entrant(*person)))

    def without(self, user_id: int) -> Self:
        """Take a person off the list or, after the start, mark them as withdrawn, for `advanced` to act on."""
        if not self.live:
            raise Refusal(ENDED)
        if self.stage is Stage.SIGN_UP:
            return replace(self, entrants=tuple(e for e in self.entrants if e.user_id != user_id))
        marked = (e._replace(withdrawn=True) if e.user_id == user_id else e for e in self.entrants)
        return replace(self, entrants=tuple(marked))

    def started(self, ratings: Mapping[int, float], lots: Random) -> Self:
        """Seed the entrants by their ratings, which are given by user id, and equals by lot."""
        self._require_sign_up()
        if len(self.entrants) < FEWEST_ENTRANTS:
            raise Refusal(
                Message("It takes at least {fewest} entrants. Wait for more to join.", fewest=FEWEST_ENTRANTS)
            )
        shuffled = lots.sample(self.entrants, len(self.entrants))
        order = sorted(shuffled, key=lambda entrant: -ratings.get(entrant.user_id, START_RATING))
        seeded = tuple(entrant._replace(seed=order.index(entrant) + 1) for entrant in self.entrants)
        return replace(self, stage=Stage.RUNNING, entrants=seeded, seeds=len(seeded), invited=())

    def stopped(self) -> Self:
        return replace(self, stage=Stage.STOPPED, invited=()) if self.live else self

    # What time and the tables do.

    def after_sign_up(self, ratings: Mapping[int, float], lots: Random, now: float) -> Self:
        """Start or close a tournament whose sign-up has run out."""
        if self.stage is not Stage.SIGN_UP:
            return self
        if self.starts_itself and len(self.entrants) >= FEWEST_ENTRANTS and now <= self.closes_at + LATEST_START:
            return self.started(ratings, lots)
        return replace(self, stage=Stage.CLOSED, invited=())

    def advanced(self, new_game_id: Callable[[], int]) -> Self:
        """Decide the matches that need not be played, add those that are due, and finish after the final."""
        if self.stage is not Stage.RUNNING:
            return self
        after = self
        for number, winner in self.bracket.walkovers(self.withdrawn).items():
            after = after.with_match(number, winner=winner, decision=Decision.WALKOVER)
        for number in after.bracket.due:
            if after.matches.get(number, Match()).game_id is None:
                after = after.with_match(number, game_id=new_game_id())
        return replace(after, stage=Stage.FINISHED) if FINAL in after.bracket.results else after

    def after_game(self, number: int, table: Table | None, now: float) -> Self:
        """Count the game that has ended in a match. With no table, since it cannot be read, it is played again."""
        match, (top, bottom) = self.matches[number], self.bracket.players(number)
        again = self.with_match(number, game_id=None, opens_at=now + PAUSE_SECONDS, ready_check=True)
        if table is None or table.setup.restored:
            return again
        # The two were invited in the order of the bracket, so they are players 0 and 1 of the table.
        if table.phase is Phase.FINISHED and (seat := table.current.winner) is not None:
            won = table.seats[seat]
            wins = {"top_wins": match.top_wins + (won == 0), "bottom_wins": match.bottom_wins + (won == 1)}
            if self.format_of(number).is_won_by(won):
                return self.with_match(number, winner=(top, bottom)[won], decision=Decision.PLAYED, **wins)
            return again.with_match(number, ready_check=False, **wins)
        if table.stop is None or table.stop.reason is StopReason.UNREACHABLE:
            return again
        if table.phase is Phase.CLOSED:
            winner = (top, bottom)[table.seats[0]] if table.seats else NOBODY
            return self.with_match(number, winner=winner, decision=Decision.ABSENCE)
        if match.voids:
            return self.with_match(number, winner=min(top, bottom), decision=Decision.SEEDING)
        return again.with_match(number, voids=1)

    def held_up(self) -> Self:
        """Note that the next thread cannot be made just now."""
        return self.with_match(self.without_threads[0], trouble=Trouble.NO_THREAD) if self.without_threads else self

    def with_thread(self, number: int, thread_id: int) -> Self:
        """Give a match its thread, unless it has one.

        Each thread leaves a line in the channel, so the card moves down after a round's first thread and after its
        last, once no more are awaited.
        """
        if self.matches[number].thread:
            return self
        after = self.with_match(number, thread_id=thread_id, thread_lost=False, trouble=None, opens_at=0)
        if after.without_threads or not after.undecided:
            return after
        begun = {rounds_after(number) for number in after.matches}
        incomplete = {rounds_after(number) for number in after.bracket.matches if number not in after.matches}
        return replace(after, milestones=len(begun) + len(begun - incomplete))

    def with_match(self, number: int, **changes: object) -> Self:
        """Return the tournament with some fields of a match changed."""
        match = self.matches.get(number, Match())._replace(**changes)  # type: ignore[arg-type]
        return replace(self, matches={**self.matches, number: match})

    def _require_sign_up(self) -> None:
        if self.stage is not Stage.SIGN_UP:
            raise Refusal(Message("The tournament has already begun.") if self.live else ENDED)
