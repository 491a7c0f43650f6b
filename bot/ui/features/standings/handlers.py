"""Handles `/leaderboard`, `/stats`, `/history` and `/odds`, and their buttons."""

from collections.abc import Callable

from bot.storage.standings.history import Bookmark, Direction
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.storage.standings.trophies import Shelf
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.ui.features.standings import career as careers
from bot.ui.features.standings import leaderboard as boards
from bot.ui.features.standings import past_games, throws
from bot.ui.features.standings.board_lines import people_on
from bot.ui.features.standings.career import Profile
from bot.ui.features.standings.kinds import board_kinds, game_boards
from bot.ui.features.standings.leaderboard import BoardQuery
from bot.ui.features.standings.past_games import HistoryQuery
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import FORMER_PLAYER, escape
from bot.words import _, speaking


async def leaderboard(
    services: Services, reply: Reply, asker: int, kind: str, period: Period, sort: Sort, page: int, season: int = 0
) -> None:
    """Show a page of one board, or the top of each if `kind` is empty. Season 0 is the current one."""
    standings, now, kinds = services.store.standings, services.now(), board_kinds(services.games, kind)
    seasons = await standings.seasons(reply.guild_id)
    if season > len(seasons):
        raise Refusal(_("There is no such season yet: this server is in season {number}.", number=len(seasons)))
    season, found = season or len(seasons), []
    for board_kind in kinds:
        order = board_kind.sort_for(sort)
        board = await standings.board(reply.guild_id, board_kind.key, period, order, page, reply.user_id, now, season)
        found.append((board_kind, board))
    query = BoardQuery(reply.user_id, kind, period, sort, page, season if season < len(seasons) else 0)
    shown = {person.user_id for person in people_on(board for _kind, board in found)}
    namesakes = await standings.namesakes(reply.guild_id, shown)
    await _show(services, reply, asker, lambda: boards.leaderboard(query, found, seasons, now, namesakes))


async def past_board(
    services: Services, reply: Reply, asker: int, kind: str, season: int, sort: Sort, page: int
) -> None:
    """Show a page of an earlier season's board."""
    await leaderboard(services, reply, asker, kind, Period.SEASON, sort, page, season)


async def choose_season(services: Services, reply: Reply, asker: int, kind: str, sort: Sort, season: int) -> None:
    """Show the first page of the season that was chosen from the menu."""
    await past_board(services, reply, asker, kind, season, sort, 0)


async def history(
    services: Services,
    reply: Reply,
    asker: int,
    kind: str,
    player: int,
    page: int,
    direction: Direction,
    beyond: int,
    *,
    name: str = "",
) -> None:
    """Show a page of finished games, going in `direction` from the game with the id `beyond`."""
    game_boards(services.games, kind)  # refuses an unknown game
    read = services.store.standings.history
    found = await read(reply.guild_id, Bookmark(direction, beyond), kind or None, player or None)
    query = HistoryQuery(reply.user_id, kind, player, page, direction, beyond)
    await _show(services, reply, asker, lambda: past_games.history(query, services.games, found, name))


async def stats(services: Services, reply: Reply, person: Person, kind: str) -> None:
    profile = await _profile(services, reply, person, kind)
    await _show(services, reply, reply.user_id, lambda: careers.stats(profile, reply.person))


async def career(services: Services, reply: Reply, user_id: int, kind: str) -> None:
    """Privately show all of a player's statistics for one board."""
    person = Person(user_id, (await _shelf(services, reply, user_id)).name)
    await reply.tell(careers.stats(await _profile(services, reply, person, kind), reply.person))


async def feats(services: Services, reply: Reply, user_id: int) -> None:
    """Privately show the feats that a player has, and those still to earn."""
    shelf = await _shelf(services, reply, user_id)
    await reply.tell(careers.feats(shelf.name, shelf))


async def explain_absence(services: Services, reply: Reply) -> None:
    """Tell the asker privately if they have been taken off the boards."""
    if await services.store.standings.organising.is_unlisted(reply.guild_id, reply.user_id):
        await reply.tell(
            _(
                "An organiser has taken you off this server's boards. You can still play, and your results are kept. "
                "Someone with Manage Server can put you back, with `/standings restore`."
            )
        )


async def _shelf(services: Services, reply: Reply, user_id: int) -> Shelf:
    """Return the shelf of the person whom a button names, who may since have asked to be forgotten."""
    shelf = await services.store.standings.trophies.shelf(reply.guild_id, user_id)
    return shelf._replace(name=reply.person.name if user_id == reply.user_id else shelf.name or str(FORMER_PLAYER))


async def _profile(services: Services, reply: Reply, person: Person, kind: str) -> Profile:
    """Read a person's statistics for one board, or for all if `kind` is empty. Raise Refusal if they have none."""
    kinds, standings, played = board_kinds(services.games, kind), services.store.standings, []
    for board_kind in kinds:
        sort = board_kind.sort_for(Sort.RATING)
        if found := await standings.career(reply.guild_id, board_kind.key, person.user_id, reply.user_id, sort):
            played.append((board_kind, found))
    who = f"**{escape(person.name)}**"
    if not played and kind:
        raise Refusal(_("{who} has no result in {game} in this server yet.", who=who, game=kinds[0].title))
    # A streak belongs to no server, so that of someone who never played here is not for others to look up.
    with_streak = not kind and (played or person.user_id == reply.user_id)
    streak = (await services.store.daily.record(person.user_id)).longest_streak if with_streak else 0
    if not (played or streak):
        raise Refusal(_("{who} has no result in this server yet.", who=who))
    return Profile(person, played, await standings.trophies.shelf(reply.guild_id, person.user_id), streak)


async def odds(services: Services, reply: Reply, kind: str) -> None:
    await odds_page(services, reply, reply.user_id, kind)


async def odds_page(services: Services, reply: Reply, asker: int, kind: str) -> None:
    """Show the server's throws beside the odds, in full for one game or briefly for each."""
    games = [board.game for board in game_boards(services.games, kind) if kind or board.rated]
    counts = [(game, await services.store.standings.throws(reply.guild_id, game.key)) for game in games]
    await _show(services, reply, asker, lambda: throws.odds(counts, asker))


async def _show(services: Services, reply: Reply, asker: int, draw: Callable[[], Screen]) -> None:
    """Post a screen, or redraw the message whose button was pressed.

    Only the asker can change a public message. Anyone else gets a private copy, in their own language.
    """
    if reply.user_id != asker:
        await reply.tell(draw())
        return
    clicked = reply.interaction.message
    if clicked and clicked.flags.ephemeral:
        await reply.edit(draw())
        return
    with speaking(await services.shared_language(reply)):
        screen = draw()
    await (reply.edit(screen) if clicked else reply.post(screen))
