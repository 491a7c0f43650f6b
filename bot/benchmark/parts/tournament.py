"""Measures the largest tournament: everyone joins at once, and each round's matches are played side by side."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from bot.benchmark.bench import POLL_SECONDS, Bench, open_bench
from bot.benchmark.plan import Plan
from bot.benchmark.report import Report, milliseconds
from bot.benchmark.scripts import people, usual_options
from bot.errors import Fatal
from bot.runtime.workers import Progress
from bot.tables.players import Person
from bot.tables.tournament import FEWEST_ENTRANTS, MOST_ENTRANTS, Tournament
from bot.ui.connection.clicks import route_click
from bot.ui.features.tournament.controls import TournamentControl
from bot.ui.handling.tournament_terms import tournament_games
from bot.ui.kit.ids import Control, custom_id
from bot.words import ENGLISH

PATIENCE = 120  # seconds, for a round to open


async def measure(plan: Plan, progress: Progress) -> list[Report]:
    size = plan.scaled(MOST_ENTRANTS, least=FEWEST_ENTRANTS)
    rows: list[list[str | int]] = []
    for engine, scratch in plan.engines.items():
        async with scratch() as url, open_bench(url, plan.cache_folder) as bench:
            bench.load_solved_tables()
            rows.append([engine, size, *await _run(bench, size)])
        progress(len(rows) / len(plan.engines))
    columns = ("Engine", "Entrants", "Slowest Join", "First matches", "All open after", "Slowest Ready", "CPU in all")
    return [Report("Tournaments", columns, rows)]


async def _run(bench: Bench, size: int) -> list[str | int]:
    discord, store, cpu_before = bench.discord, bench.services.store.tournaments, time.process_time()
    guild, rules = discord.add_server(channels=1, roles=0), tournament_games(bench.services.games)[0].rules
    organiser, *entrants = people(*(discord.new_id() for _ in range(size + 1)))
    place, closes_at = (guild.id, guild.channels[0].id), time.time() + PATIENCE
    tournament = Tournament(
        discord.new_id(), *place, rules.key, usual_options(rules), 1, ENGLISH, closes_at, organiser_id=organiser.user_id
    )
    await store.open(tournament, time.time())

    async def press(person: Person, control: str) -> float:
        began, click = (
            time.perf_counter(),
            discord.click(*place, person, {"custom_id": custom_id(control, tournament.id)}),
        )
        await route_click(bench.services, click)
        return discord.answered_at.pop(click.id) - began

    joins = await asyncio.gather(*(press(person, TournamentControl.JOIN) for person in entrants))
    discord.refusals = 0  # each was told privately that they are in
    began = time.perf_counter()
    await press(organiser, TournamentControl.START)
    game_ids = await _until(lambda: _open_games(bench, tournament.id))
    first, opened, readies = len(game_ids), time.perf_counter() - began, list[float]()
    while game_ids:
        readies += await asyncio.gather(*(_play(bench, game_id) for game_id in game_ids))
        game_ids = await _until(lambda: _open_games(bench, tournament.id))
    bench.require_no_refusals()
    if not ((ended := await store.find(tournament.id)) and ended.champion and ended.seeds == size):
        raise Fatal("The tournament ended without a champion. The log may say why.")
    cpu = time.process_time() - cpu_before
    return [milliseconds(max(joins)), first, f"{opened:.1f} s", milliseconds(max(readies)), f"{cpu:.1f} s"]


async def _open_games(bench: Bench, tournament_id: int) -> list[int] | None:
    """Return the games of the undecided matches, or None until each of them shows its Ready check."""
    tournament = await bench.services.store.tournaments.find(tournament_id)
    assert tournament
    game_ids = [match.game_id or 0 for match in tournament.undecided.values()]
    for game_id in game_ids:
        if not (bench.services.publisher.link(game_id) and await bench.live_table(game_id)):
            return None
    return game_ids


async def _play(bench: Bench, game_id: int) -> float:
    """Play a match, and return the seconds that its slower Ready took."""
    table, waits = await bench.table(game_id), []
    for player in table.players:
        began = time.perf_counter()
        waits.append(await bench.click(table.setup, Person(player.user_id or 0, player.name), Control.JOIN) - began)
    await bench.play_out(table.setup)
    return max(waits)


async def _until(look: Callable[[], Awaitable[list[int] | None]]) -> list[int]:
    deadline = time.monotonic() + PATIENCE
    while (found := await look()) is None:
        if time.monotonic() > deadline:
            raise Fatal("A tournament's matches did not open. The log may say why.")
        await asyncio.sleep(5 * POLL_SECONDS)
    return found
