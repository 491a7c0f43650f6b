"""Measures a server with a year of games: its standings commands, moves made beside them, and its size on disk."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from bot import catalog
from bot.benchmark.bench import Bench, open_bench
from bot.benchmark.fixtures import FIRST_ID, year_of_games
from bot.benchmark.plan import Plan
from bot.benchmark.report import Report, kilobytes, median_and_p99, milliseconds, percentile
from bot.benchmark.scratch import size_on_disk
from bot.benchmark.scripts import people
from bot.benchmark.seeding import seed_games, seed_logs
from bot.benchmark.traffic import PACE, Traffic
from bot.runtime.workers import Progress
from bot.storage.standings.boards import BOARD_PAGE, HISTORY_PAGE
from bot.storage.standings.history import LATEST, Bookmark, Direction, game_ids
from bot.storage.standings.ranking import Sort
from bot.tables.players import Person
from bot.ui.features.standings import handlers as standings
from bot.ui.features.standings.leaderboard import PERIODS
from bot.ui.kit.reply import Reply

GAMES, MEMBERS = 100_000, 5_000
LOGGED = 0.2  # only this share of games, the latest, get their logs stored: standings never read one
REPEATS = 20  # runs of each command; a leaderboard's cycle through its sorts
TABLES, MOVES, PACED_MOVES = 100, 3_000, 600
BROWSERS = 4  # people who ask for standings without a pause
GUILD_ID = FIRST_ID

Handler = Callable[[Reply], Awaitable[None]]
Row = list[str | int]


class Findings(NamedTuple):
    standings: Mapping[str, Sequence[float]]  # seconds, by command
    moves: list[Row]
    size: Row


async def measure(plan: Plan, progress: Progress) -> list[Report]:
    games, members = plan.scaled(GAMES, least=10), people(*range(FIRST_ID, FIRST_ID + plan.scaled(MEMBERS, least=10)))
    found: dict[str, Findings] = {}
    for engine, scratch in plan.engines.items():
        async with scratch() as url, open_bench(url, plan.cache_folder) as bench:
            bench.load_solved_tables()
            found[engine] = await _study(
                plan, bench, games, members, lambda done: progress((len(found) + done) / len(plan.engines))
            )
    commands = next(iter(found.values())).standings
    return [
        Report(
            f"Standings with {games:,} games among {len(members):,} members",
            ("Command", *(f"{engine}: {figure}" for engine in found for figure in ("median", "slowest"))),
            [
                (name, *(milliseconds(percentile(f.standings[name], at)) for f in found.values() for at in (0.5, 1)))
                for name in commands
            ],
        ),
        Report(
            f"Moves at {plan.scaled(TABLES, least=2):,} tables, beside history and standings",
            ("Engine", "Stored games", "Standings/s", "CPU per move", f"Median at {PACE}/s", f"p99 at {PACE}/s"),
            [(engine, *row) for engine, findings in found.items() for row in findings.moves],
        ),
        Report(
            "Size of a finished game on disk",
            ("Engine", "Log entries", "Log", "Results and totals", "In all"),
            [(engine, *findings.size) for engine, findings in found.items()],
        ),
    ]


async def _study(plan: Plan, bench: Bench, games: int, members: Sequence[Person], progress: Progress) -> Findings:
    traffic = await Traffic.begin(bench, list(catalog.RULES), plan.scaled(TABLES, least=2))
    await traffic.run(plan.scaled(PACED_MOVES))  # a warm-up, to be fair to the empty database
    moves = [[0, 0, *await _moves_alone(plan, traffic)]]
    size = await _store_a_year(bench, games, members, progress)
    commands = await _commands(bench, games, members)
    repeats = plan.scaled(REPEATS, least=len(Sort))
    timings = {
        name: [await _ask(bench, members[0], handler) for handler in itertools.islice(itertools.cycle(forms), repeats)]
        for name, forms in commands.items()
    }
    moves.append([games, 0, *await _moves_alone(plan, traffic)])
    every_form = list(itertools.chain(*commands.values()))
    moves.append(
        [games, *await _moves_beside(plan, traffic, [partial(_ask, bench, members[0], h) for h in every_form])]
    )
    bench.require_no_refusals()
    return Findings(timings, moves, size)


async def _store_a_year(bench: Bench, games: int, members: Sequence[Person], progress: Progress) -> Row:
    database = bench.services.store.database
    fixtures = year_of_games(list(bench.strategies.values()), games, GUILD_ID, members, bench.services.now())
    logged = fixtures[-round(games * LOGGED) :]
    empty = await size_on_disk(database)
    await seed_games(database, bench.strategies, fixtures, lambda done: progress(done / 2))
    without_logs = await size_on_disk(database)
    await seed_logs(database, logged)
    log, rest = (await size_on_disk(database) - without_logs) / len(logged), (without_logs - empty) / games
    entries = sum(len(fixture.script.entries) for fixture in logged)
    return [round(entries / len(logged)), *map(kilobytes, (log, rest, log + rest))]


async def _commands(bench: Bench, games: int, members: Sequence[Person]) -> dict[str, list[Handler]]:
    """Return the forms of each command to time, as the most active player would ask it."""
    services, asker = bench.services, members[0].user_id
    read = services.store.standings

    def command(handler: Callable[..., Awaitable[None]], *arguments: object) -> Handler:
        return lambda reply: handler(services, reply, *arguments)

    commands = {}
    for period, title in PERIODS.items():
        boards = [await read.board(GUILD_ID, k, period, Sort.WINS, 0, asker, services.now()) for k in catalog.RULES]
        last = max(min(board.people for board in boards) - 1, 0) // BOARD_PAGE
        for name, page in (("first", 0), ("last", last)):
            commands[f"`/leaderboard`, {title}, {name} page"] = [
                command(standings.leaderboard, asker, "", period, sort, page) for sort in Sort
            ]
    own_games = await _games_played(bench, members[0])
    casual = await anext(person for person in reversed(members) if await _games_played(bench, person))
    return commands | {
        "`/stats` of the keenest player": [command(standings.stats, members[0], "")],
        "`/stats` of a casual player": [command(standings.stats, casual, "")],
        "`/history`, first page": [command(standings.history, asker, "", 0, 0, *LATEST)],
        "`/history`, last page": [command(standings.history, asker, "", 0, *await _last_page(bench, games))],
        "`/history` of a casual player": [
            command(standings.history, asker, kind, casual.user_id, 0, *LATEST) for kind in ("", *catalog.RULES)
        ],
        "`/history` of the keenest player, last page": [
            command(standings.history, asker, "", asker, *await _last_page(bench, own_games, asker))
        ],
        "`/odds`": [command(standings.odds, "")],
    }


async def _last_page(bench: Bench, games: int, user_id: int | None = None) -> tuple[int, Direction, int]:
    """Return the arguments of the Older button that leads to the last page of history."""
    oldest_first = game_ids(GUILD_ID, Bookmark(Direction.NEWER, 0), None, user_id)
    async with bench.services.store.database.read() as connection:
        beyond = await connection.scalar(oldest_first.offset(HISTORY_PAGE).limit(1))
    return max(games - 1, 0) // HISTORY_PAGE, Direction.OLDER, beyond or 0


async def _games_played(bench: Bench, person: Person) -> int:
    read = bench.services.store.standings.career
    careers = [await read(GUILD_ID, kind, person.user_id, person.user_id) for kind in catalog.RULES]
    return sum(career.standing.games for career in careers if career)


async def _ask(bench: Bench, asker: Person, handler: Handler) -> float:
    began = time.perf_counter()
    return await bench.command(GUILD_ID, GUILD_ID, asker, handler) - began


async def _moves_alone(plan: Plan, traffic: Traffic) -> Row:
    paced = await traffic.run(plan.scaled(PACED_MOVES), PACE)
    flat_out = await traffic.run(plan.scaled(MOVES))
    return [milliseconds(flat_out.cpu_per_move), *median_and_p99(paced.latencies)]


async def _moves_beside(plan: Plan, traffic: Traffic, questions: Sequence[Callable[[], Awaitable[float]]]) -> Row:
    """Measure moves while people browse the standings. The two share the CPU, so no CPU figure is given."""
    moving = asyncio.create_task(traffic.run(plan.scaled(PACED_MOVES), PACE))
    unasked, answered = itertools.cycle(questions), []

    async def browse() -> None:
        while not moving.done():
            answered.append(await next(unasked)())

    await asyncio.gather(moving, *(browse() for _ in range(BROWSERS)))
    return [round(len(answered) / moving.result().seconds), "–", *median_and_p99(moving.result().latencies)]
