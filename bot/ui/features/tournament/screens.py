"""Draws what everyone sees of a tournament: its card, each match's result and the podium."""

from itertools import starmap

import discord

from bot.tables.bracket import FINAL, rounds_after
from bot.tables.players import Player
from bot.tables.tournament import FEWEST_ENTRANTS, MOST_ENTRANTS, Decision, Stage, Tournament
from bot.ui.features.tournament.controls import TournamentControl
from bot.ui.features.tournament.wording import by_round, game_and_target, names_by_seed, versus
from bot.ui.handling.tournament_terms import estimated_seconds
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import GOLD, GREY, Item, Screen, Upload, button, link_button, message_link
from bot.ui.kit.text import bold, distinct_players, duration, fitted, medal, name_of, side_by_side, small, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.match import length_of_match, round_name
from bot.words import Message, _, listed, ngettext, pgettext

ROUNDS_ON_A_CARD = 4  # the last 16
_MOST_NAMES, _MOST_LINES = 32, 8  # on a card, to keep it within a phone's screen
_MOST_MENTIONS = 1800  # characters
_PICTURE = "bracket.png"
_REASONS = {
    Decision.ABSENCE: Message("Their opponent was not ready in time."),
    Decision.WALKOVER: Message("Their opponent is out of the tournament."),
    Decision.SEEDING: Message("Two games had no result, so the higher seed wins."),
}


def sign_up_card(tournament: Tournament, game: GameKind, gallery: Gallery, *, inviting: bool = False) -> Screen:
    """Draw the card that people join on. With `inviting`, it mentions those whom it should ping."""
    players = distinct_players(Player(*entrant[:2]) for entrant in tournament.entrants)
    minutes = max(5, round(estimated_seconds(tournament, game) / 300) * 5)
    terms = side_by_side(
        _("About {minutes} min", minutes=minutes),
        _("{time} a move", time=duration(tournament.options.timer)),
        length_of_match(tournament.best_of),
    )
    pitch = _("A knockout, two to a match. I'll ping you when yours opens.")
    embed = _embed(tournament, game, stacked(pitch, f"*{terms}*"), game.presenter.colour)
    embed.set_thumbnail(url=gallery.urls.get(game.presenter.mascot)).add_field(
        name=_("Entrants: {count} of {most}", count=len(players), most=MOST_ENTRANTS),
        value=fitted([name_of(player) for player in players], most=_MOST_NAMES) or _("Nobody yet. Be the first!"),
    )
    time = f"<t:{tournament.closes_at:.0f}:f>"
    if tournament.starts_itself:
        when = _("Starts {time}, with {fewest} or more", time=time, fewest=FEWEST_ENTRANTS)
    else:
        when = _("Open until {time}", time=time)
    controls = [
        button(_("Join"), TournamentControl.JOIN, tournament.id, style=discord.ButtonStyle.primary),
        button(_("Leave"), TournamentControl.LEAVE, tournament.id),
        button(pgettext("button", "Rules"), TournamentControl.RULES, tournament.id),
        button(_("Start"), TournamentControl.START, tournament.id, style=discord.ButtonStyle.success, row=1),
    ]
    return Screen(stacked(_invitation(tournament) if inviting else "", small(when)), [embed], controls)


def closed_card(tournament: Tournament, game: GameKind) -> Screen:
    """Draw the card of a tournament that never began."""
    if tournament.stage is Stage.STOPPED:
        text = _("This tournament was stopped.")
    elif tournament.starts_itself and len(tournament.entrants) < FEWEST_ENTRANTS:
        text = _(
            "It takes {fewest} to make a tournament, so there is none this time. Do come again!", fewest=FEWEST_ENTRANTS
        )
    else:
        text = _("This tournament was not started in time, so it has closed.")
    return Screen(embeds=[_embed(tournament, game, text, GREY)])


def bracket_card(tournament: Tournament, game: GameKind, picture: bytes | None, trouble: str = "") -> Screen:
    """Draw the live bracket: who is left, and whom they play."""
    if not tournament.live:
        embed = _embed(tournament, game, _("This tournament was stopped."), GREY)
        return _with_picture(Screen(embeds=[embed], controls=[_bracket_button(tournament)]), picture)
    bracket, names, withdrawn = tournament.bracket, names_by_seed(tournament), tournament.withdrawn
    names |= {seed: f"~~{names[seed]}~~" for seed in withdrawn}
    coming = [number for number in bracket.matches if number not in bracket.results and bracket.players(number)]
    shown = coming[: _MOST_LINES // 2 if trouble or len(coming) > _MOST_LINES else None]

    def side(earlier: int, seed: int | None) -> str:
        """Name a player or, while their match is being played, the two who may be."""
        rivals = bracket.contenders(earlier) if seed is None else []
        return "/".join(names[rival] for rival in rivals) if len(rivals) == 2 else names[seed]

    lines = by_round((n, versus(*starmap(side, enumerate(bracket.sides(n), 2 * n)))) for n in shown)
    more = len(coming) - len(shown)
    rest = ngettext("and {count} more match", "and {count} more matches", more) if more else ""
    left = sum(tournament.is_in(entrant.user_id) for entrant in tournament.entrants)
    embed = _embed(tournament, game, stacked(lines, small(rest)), game.presenter.colour)
    embed.title = side_by_side(embed.title or "", _("{left} of {count} left", left=left, count=tournament.seeds))
    controls = [
        button(_("My match"), TournamentControl.MY_MATCH, tournament.id, style=discord.ButtonStyle.primary),
        button(_("Watch"), TournamentControl.WATCH, tournament.id),
        # First in its row, so that a second tap lands on its question's Cancel.
        button(pgettext("from a tournament", "Withdraw"), TournamentControl.LEAVE, tournament.id, row=1),
        _bracket_button(tournament, row=1),
    ]
    return _with_picture(Screen(trouble, [embed], controls), picture)


def match_result(tournament: Tournament, number: int) -> Screen:
    """Say in a match's thread who went through, with links to their next match and to the bracket's channel."""
    match, following = tournament.matches[number], tournament.matches.get(number // 2)
    who = bold(names_by_seed(tournament)[match.winner])
    if match.decision is None:
        news = _("This tournament was stopped.")
    elif not match.winner:
        news = _("Neither player goes through.")
    elif number == FINAL:
        news = _("🏆 {who} is the champion!", who=who)
    else:
        # Translators: {round} is such as "Semi-finals".
        news = _("{who} goes through. Next: {round}.", who=who, round=round_name(rounds_after(number) - 1))
    reason = _REASONS.get(match.decision, "") if match.winner and match.decision else ""
    links = [link_button(_("Tournament"), message_link(tournament.guild_id, tournament.channel_id))]
    waiting = ""
    if following and following.thread:
        links.insert(0, link_button(_("Next match"), message_link(tournament.guild_id, following.thread)))
    elif match.winner and tournament.live:
        waiting = _("I'll ping them when their next match opens.")
    return Screen(stacked(news, small(reason, waiting)), controls=links)


def podium(tournament: Tournament, game: GameKind, gallery: Gallery, picture: bytes | None) -> Screen:
    bracket, names, champion = tournament.bracket, names_by_seed(tournament), tournament.champion
    on_each_step = {
        place: [names[s] for s in range(1, tournament.seeds + 1) if bracket.place(s) == place] for place in (2, 3)
    }
    lines = [f"{medal(place)} {listed(map(bold, people))}" for place, people in on_each_step.items() if people]
    trophy = gallery.emojis.get("trophy", "🏆")
    if winner := bracket.winner(FINAL):
        heading = "## " + _("{trophy} {who} wins!", trophy=trophy, who=names[winner])
    else:
        heading, lines = "### " + _("No champion"), [_("Nobody was there to play the final."), *lines]
    embed = _embed(tournament, game, stacked(heading, *lines), GOLD if winner else GREY)
    embed.set_footer(text=ngettext("{count} entrant", "{count} entrants", tournament.seeds))
    mention = f"<@{champion.user_id}>" if champion else ""
    cheer = mention and _("🏆 {who} is the champion!", who=mention)
    controls = [_bracket_button(tournament), button(_("My match"), TournamentControl.MY_MATCH, tournament.id)]
    return _with_picture(Screen(cheer, [embed], controls), picture)


def _embed(tournament: Tournament, game: GameKind, text: str, colour: int) -> discord.Embed:
    embed = discord.Embed(title=_("Tournament"), description=text, colour=colour)
    return embed.set_author(name=game_and_target(tournament, game))


def _bracket_button(tournament: Tournament, row: int = 0) -> Item:
    # Translators: a button that lists every match of a knockout tournament.
    return button(_("Bracket"), TournamentControl.BRACKET, tournament.id, row=row)


def _with_picture(screen: Screen, picture: bytes | None) -> Screen:
    if picture is None:
        return screen
    screen.embeds[0].set_image(url=f"attachment://{_PICTURE}")
    return screen._replace(uploads=[Upload(_PICTURE, picture, _("The bracket. Its button gives the same as text."))])


def _invitation(tournament: Tournament) -> str:
    role = [f"<@&{tournament.role_id}>"] if tournament.role_id else []
    return fitted([*role, *(f"<@{user_id}>" for user_id in tournament.invited)], _MOST_MENTIONS)
