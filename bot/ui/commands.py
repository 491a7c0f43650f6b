"""The slash commands, declared. What they do is in `handlers`."""

import inspect
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice, Command, Group

from bot.storage.history import LATEST
from bot.storage.periods import Period
from bot.storage.ranking import Sort
from bot.tables.preferences import PINGS, THREADS
from bot.tables.requests import Refusal
from bot.tables.table import TIMERS, Person
from bot.ui.game import Game
from bot.ui.handlers import aftermath, channel, housekeeping, opening, standings
from bot.ui.reply import Reply
from bot.ui.screens.leaderboard import PERIODS, SORTS
from bot.ui.services import Services

log = logging.getLogger(__name__)

AnyCommand = Command[Any, ..., None]


class Option(NamedTuple):
    """Every option is optional."""

    kind: Any
    description: str
    choices: Mapping[Any, str] | None = None  # names by value


class Tree(app_commands.CommandTree[discord.Client]):
    def __init__(self, client: discord.Client, services: Services) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for game in services.games.values():
            self.add_command(_game_group(services, game))
        self.add_command(_settings_group(services))
        for command in _single_commands(services):
            self.add_command(command)

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """Handlers answer their own errors, so this is a command or an option that the bot does not have."""
        log.warning("An unknown command or option came from channel %s: %s", interaction.channel_id, error)
        async with Reply(interaction):
            raise Refusal("I don't know that command or option. Restart Discord to refresh its list, or try `/help`.")


def _game_group(services: Services, game: Game) -> Group:
    group = Group(name=game.key, description=f"Play {game.presenter.title}")

    async def start(interaction: Interaction, **chosen: int) -> None:
        await services.serve(interaction, opening.start, game, chosen)

    def about_the_channel(name: str, description: str, handler: Callable[..., Awaitable[None]]) -> None:
        group.add_command(_command(name, description, lambda interaction: services.serve(interaction, handler, game)))

    coach = Option(bool, "Add a Hint button. The game is then unrated")
    group.add_command(
        _command("start", f"Open a table of {game.presenter.title}", start, **_options(game), coach=coach)
    )
    about_the_channel("status", "Bring the scorepad to the bottom of the channel", channel.status)
    about_the_channel("rules", "Show the scores, the odds and the house rules", channel.rules)
    about_the_channel("leave", "Give up your seat", channel.leave)
    about_the_channel("stop", "End this channel's game without a result", channel.stop)
    return group


def _options(game: Game) -> dict[str, Option]:
    targets = game.rules.targets
    if isinstance(targets, range):
        target = Option(_between(targets), f"Points to win, {targets[0]:,} to {targets[-1]:,}")
    else:
        target = Option(int, "Points to win", {value: f"{value:,}" for value in targets})
    timer = Option(_between(TIMERS), f"Seconds for each decision, {TIMERS[0]} to {TIMERS[-1]:,}")
    return {"target": target, "timer": timer} | {r.key: Option(bool, r.description) for r in game.rules.house_rules}


def _between(values: range) -> Any:
    return app_commands.Range.__class_getitem__((int, values[0], values[-1]))  # type: ignore[attr-defined]


def _settings_group(services: Services) -> Group:
    managers = discord.Permissions(manage_guild=True)
    group = Group(name="settings", description="How this server plays", default_permissions=managers)

    async def server(interaction: Interaction, **chosen: int) -> None:
        await services.serve(interaction, housekeeping.settings, chosen)

    def for_game(game: Game) -> AnyCommand:
        async def defaults(interaction: Interaction, **chosen: int) -> None:
            await services.serve(interaction, housekeeping.game_settings, game, chosen)

        return _command(game.key, f"Set the defaults for {game.presenter.title}", defaults, **_options(game))

    switches = {
        PINGS: Option(bool, "Ping a player who is slow to take their turn"),
        THREADS: Option(bool, "Open a thread for each game, so that one channel can have several"),
    }
    group.add_command(_command("show", "Show this server's settings", server))
    group.add_command(_command("server", "Set turn pings and threads", server, **switches))
    for game in services.games.values():
        group.add_command(for_game(game))
    return group


def _single_commands(services: Services) -> list[AnyCommand]:
    serve = services.serve
    game = Option(str, "Just one game", {key: game.presenter.title for key, game in services.games.items()})
    period = Option(str, "Which games count", {period.value: name for period, name in PERIODS.items()})
    sort = Option(str, "What to rank by", {sort.value: name for sort, name in SORTS.items()})

    async def leaderboard(i: Interaction, game: str = "", period: str = Period.ALL, sort: str = Sort.RATING) -> None:
        await serve(i, standings.leaderboard, i.user.id, game, Period(period), Sort(sort), 0)

    async def stats(i: Interaction, player: discord.User | None = None, game: str = "") -> None:
        user = player or i.user
        await serve(i, standings.stats, Person(user.id, user.display_name), game)

    async def history(i: Interaction, player: discord.User | None = None, game: str = "") -> None:
        await serve(i, standings.history, i.user.id, game, player.id if player else 0, 0, *LATEST)

    whose_record, whose_games = Option(discord.User, "Someone other than you"), Option(discord.User, "Just their games")
    return [
        _command("leaderboard", "This server's ratings and wins", leaderboard, game=game, period=period, sort=sort),
        _command("stats", "A player's record", stats, player=whose_record, game=game),
        _command("history", "Recent games, each with its review", history, player=whose_games, game=game),
        _command(
            "odds", "This server's throws beside the odds", lambda i, game="": serve(i, standings.odds, game), game=game
        ),
        _command("review", "Luck or skill? Review this channel's last game", lambda i: serve(i, aftermath.review_last)),
        _command("help", "What Trotter can do", lambda i: serve(i, housekeeping.show_help)),
        _command("forget-me", "Erase your name and id everywhere", lambda i: serve(i, housekeeping.forget_me)),
    ]


def _command(name: str, description: str, run: Callable[..., Awaitable[None]], /, **options: Option) -> AnyCommand:
    """`run` gets the interaction and the options that were given.

    discord.py reads options from a signature, and ours depend on the catalog, so the signature is made here.
    """

    async def callback(interaction: Interaction, **values: object) -> None:
        await run(interaction, **{option: value for option, value in values.items() if value is not None})

    parameters = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option.kind)
        for key, option in options.items()
    ]
    first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    callback.__signature__ = inspect.Signature([first, *parameters])  # type: ignore[attr-defined]
    app_commands.describe(**{key: option.description for key, option in options.items()})(callback)
    for key, option in options.items():
        if option.choices:
            app_commands.choices(**{key: [Choice(name=n, value=v) for v, n in option.choices.items()]})(callback)
    return Command(name=name, description=description, callback=callback)
