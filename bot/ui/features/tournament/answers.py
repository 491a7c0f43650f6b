"""Draws the private answers to a tournament's buttons: Rules, My match, Watch and Bracket."""

from collections.abc import Mapping

import discord

from bot.tables.bracket import matches_of_round
from bot.tables.formats import format_of
from bot.tables.formats.match import seconds_to_get_ready
from bot.tables.table import Table
from bot.tables.tournament import Decision, Stage, Tournament
from bot.ui.features.tournament.controls import TournamentControl
from bot.ui.features.tournament.screens import ROUNDS_ON_A_CARD
from bot.ui.features.tournament.wording import by_round, game_and_target, names_by_seed, versus
from bot.ui.kit.screen import Screen, button, link_button, message_link
from bot.ui.kit.text import bold, duration, fitted, medal, side_by_side, small, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.match import match_name, round_name
from bot.words import _, number

_DESCRIPTION_LIMIT = 4096
_MOST_RIVALS = 4


def rules(tournament: Tournament, game: GameKind) -> Screen:
    timer, scoring = tournament.options.timer, f"`/{game.key} rules`"
    lines = (
        _("Lose a match and you're out. The best-rated entrants are kept apart, and get any byes."),
        _(
            "Each match has its own thread. Press Ready there within {time}, or your opponent goes through.",
            time=duration(seconds_to_get_ready(timer)),
        ),
        _("A match is one rated game.")
        if tournament.best_of == 1
        else _("The first to win two rated games goes through."),
        format_of(game.rules).describe_clock(duration(timer)),
        _("A game with no result is played again once. After that, the higher seed goes through."),
        _("How to score: {command}", command=scoring),
    )
    embed = discord.Embed(
        title=_("Tournament"), description=stacked(*(f"- {line}" for line in lines)), colour=game.presenter.colour
    )
    return Screen(embeds=[embed.set_author(name=game_and_target(tournament, game))])


def own_match(tournament: Tournament, user_id: int) -> Screen:
    """Tell a person where their match is, whom they wait for, or where they finished."""
    entrant, bracket, names = tournament.entrant(user_id), tournament.bracket, names_by_seed(tournament)
    if entrant is None or entrant.seed is None:
        return Screen(_("You are not in this tournament."))
    at, place = bracket.furthest(entrant.seed), bracket.place(entrant.seed)
    if place == 1:
        return Screen(_("🏆 You are the champion!"))
    if place:
        # Translators: the losers of one round share a place.
        finish = _("You finished in place {place} of {count}.", place=place, count=tournament.seeds)
        beaten_by = _("{who} won", who=names[winner]) if (winner := bracket.winner(at)) else ""
        how = small(side_by_side(match_name(bracket.slot(at)), beaten_by))
        return Screen(stacked(f"{medal(place)} {finish}" if place <= 3 else finish, how))
    if entrant.withdrawn:
        return Screen(_("You left the tournament."))
    if tournament.stage is not Stage.RUNNING:
        return Screen(_("This tournament was stopped."))
    heading, sides = bold(match_name(bracket.slot(at))), bracket.sides(at)
    if None in sides:
        earlier = 2 * at + sides.index(None)
        rivals = fitted((bold(names[seed]) for seed in bracket.contenders(earlier)), most=_MOST_RIVALS)
        text = _("You play whoever comes through of {people}. I'll ping you.", people=rivals)
        return _with_link(tournament, earlier, stacked(heading, text), _("Watch"))
    opponent = bold(names[sides[sides[0] == entrant.seed]])
    opening = "" if tournament.matches[at].thread else _("Its thread is on its way. I'll ping you.")
    return _with_link(
        tournament, at, stacked(heading, _("You play {who}.", who=opponent), opening), _("Go to my match")
    )


def live_matches(tournament: Tournament, tables: Mapping[int, Table | None]) -> Screen:
    """List the open matches, each with a link and its scores."""
    names, lines = names_by_seed(tournament), []
    for at, match in tournament.undecided.items():
        if match.thread:
            top, bottom = (names[seed] for seed in tournament.bracket.players(at))
            games = f"{match.top_wins}–{match.bottom_wins}" if tournament.best_of > 1 else ""
            lines.append(stacked(f"<#{match.thread}>", side_by_side(_scores(tables[at], top, bottom), games)))
    text = fitted(lines, _DESCRIPTION_LIMIT, join="\n".join) or _("No match is being played just now.")
    return Screen(embeds=[discord.Embed(title=_("Live matches"), description=text)])


def bracket_page(tournament: Tournament, page: int) -> Screen:
    """List a page of the bracket. Page 0 has the last four rounds, and page n the round that n rounds follow."""
    bracket, names = tournament.bracket, names_by_seed(tournament)
    pages = [*reversed(range(ROUNDS_ON_A_CARD, bracket.rounds)), 0]
    page = page if page in pages else 0

    def line(at: int) -> str:
        sides = [
            bold(names[seed]) if seed and seed == bracket.winner(at) else names[seed] for seed in bracket.sides(at)
        ]
        if bracket.is_bye(at):
            # Translators: in a tournament, this player skips the first round.
            return _("{who} has a bye", who=sides[0])
        return side_by_side(versus(*sides), _how(tournament, at))

    rounds = [page] if page else reversed(range(min(bracket.rounds, ROUNDS_ON_A_CARD)))
    text = by_round((at, line(at)) for later_rounds in rounds for at in matches_of_round(later_rounds))
    controls = [
        button(
            round_name(each or ROUNDS_ON_A_CARD - 1), TournamentControl.PAGE, tournament.id, each, enabled=each != page
        )
        for each in pages
    ]
    text = fitted(text.splitlines(), _DESCRIPTION_LIMIT, join="\n".join)
    return Screen(embeds=[discord.Embed(title=_("Bracket"), description=text)], controls=controls if pages[0] else [])


def _how(tournament: Tournament, at: int) -> str:
    """Say how a match was decided, or nothing if it is undecided or was one game played out."""
    match = tournament.matches.get(at)
    if match is None or match.decision is None:
        return ""
    if match.decision is Decision.PLAYED:
        return f"{match.top_wins}–{match.bottom_wins}" if tournament.best_of > 1 else ""
    if match.decision is Decision.SEEDING:
        # Translators: why a player went through, after two games with no result.
        return _("higher seed")
    if match.decision is Decision.WALKOVER and match.winner and len(tournament.bracket.players(at)) == 2:
        # Translators: a match whose loser withdrew from the tournament or was taken out of it.
        return _("withdrawal")  # unlike a walkover, it may have ended a rated game
    # Translators: a match that was decided without a result.
    return _("walkover") if match.winner else _("both out")


def _scores(table: Table | None, top: str, bottom: str) -> str:
    if table is None or table.state is None:
        return f"⏳ {versus(top, bottom)}"
    scores = [number(table.state.scores[table.seats.index(player)]) for player in (0, 1)]
    return f"{top} **{scores[0]}–{scores[1]}** {bottom}"


def _with_link(tournament: Tournament, at: int, text: str, label: str) -> Screen:
    thread = tournament.matches[at].thread if at in tournament.matches else None
    return Screen(text, controls=[link_button(label, message_link(tournament.guild_id, thread))] if thread else [])
