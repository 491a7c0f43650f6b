"""Declares `/tournament`, with its buttons, jobs and posts."""

from collections.abc import Iterator
from functools import partial

import discord

from bot.services.jobs import JobKind
from bot.services.retention import Cleanup
from bot.storage import tournaments as stored
from bot.tables.formats.match import GAME_ENDED_JOB
from bot.tables.tournament import BEST_OF, FEWEST_ENTRANTS, MOST_ENTRANTS
from bot.ui.features.tournament import handlers, posts, running, threads
from bot.ui.features.tournament.controls import TournamentControl
from bot.ui.handling.feature import Command, Feature, Group, Option, Route, between
from bot.ui.handling.game_options import command_options
from bot.ui.handling.services import Services
from bot.ui.handling.tournament_terms import tournament_games
from bot.ui.kit.ids import number
from bot.ui.presenters.game_kind import GameKinds
from bot.ui.publishing.posts import PostKind
from bot.words import Message

GROUP = Group("tournament", Message("Run a knockout tournament"), discord.Permissions(manage_events=True))


def commands(games: GameKinds) -> Iterator[Command]:
    kinds = tournament_games(games)
    targets = range(min(kind.rules.targets[0] for kind in kinds), max(kind.rules.targets[-1] for kind in kinds) + 1)
    titles = {kind.key: kind.presenter.title for kind in kinds}
    options = {
        "game": Option(str, Message("Which game"), titles, required=True),
        "target": Option(between(targets), Message("Points to win")),
        "best_of": Option(int, Message("Games in a match"), {n: Message("{points}", points=n) for n in BEST_OF}),
        "timer": command_options(kinds[0])["timer"],
    }
    opening = Message("Open a knockout for {fewest} to {most} people", fewest=FEWEST_ENTRANTS, most=MOST_ENTRANTS)
    yield Command("start", opening, handlers.open_sign_up, options, GROUP)
    player = {"player": Option(discord.User, Message("The entrant"), required=True)}
    yield Command("remove", Message("Take someone out of this channel's tournament"), handlers.remove, player, GROUP)
    yield Command("stop", Message("End this channel's tournament without a champion"), handlers.stop, group=GROUP)


def jobs(services: Services) -> dict[str, JobKind]:
    return {
        stored.TABLES_JOB: JobKind(partial(running.run_tournament, services)),
        GAME_ENDED_JOB: JobKind(partial(running.game_ended, services), at_once=2),
        stored.THREADS_JOB: JobKind(partial(threads.make_threads, services), at_once=100),  # they mostly wait
        stored.ARCHIVE_JOB: JobKind(partial(threads.archive_thread, services), at_once=1),
    }


def post_kinds(services: Services) -> dict[str, PostKind]:
    return {
        stored.CARD: PostKind(partial(posts.draw_card, services)),
        stored.PODIUM: PostKind(partial(posts.draw_podium, services)),
        stored.RESULT: PostKind(partial(posts.draw_result, services), refused=posts.give_up),
    }


def cleanup(services: Services) -> Cleanup:
    store = services.store.tournaments
    return Cleanup(
        person_forgotten=store.forget,
        channel_deleted=lambda channel_id: store.stop_in_channel(channel_id, services.now()),
        bot_removed=lambda guild_id: store.stop_in_guild(guild_id, services.now()),
    )


ROUTES: dict[str, Route] = {
    TournamentControl.JOIN: Route(handlers.join, (number,)),
    TournamentControl.LEAVE: Route(handlers.leave, (number,)),
    TournamentControl.START: Route(handlers.start, (number,)),
    TournamentControl.RULES: Route(handlers.show_rules, (number,)),
    TournamentControl.MY_MATCH: Route(handlers.show_own_match, (number,)),
    TournamentControl.WATCH: Route(handlers.watch, (number,)),
    TournamentControl.BRACKET: Route(handlers.show_bracket, (number,)),
    TournamentControl.PAGE: Route(handlers.turn_page, (number, number)),
    TournamentControl.CONFIRM_WITHDRAW: Route(handlers.confirm_withdraw, (number,)),
    TournamentControl.CONFIRM_REMOVE: Route(handlers.confirm_remove, (number, number)),
    TournamentControl.CONFIRM_STOP: Route(handlers.confirm_stop, (number,)),
}
FEATURE = Feature(commands, ROUTES, jobs=jobs, posts=post_kinds, cleanup=cleanup)
