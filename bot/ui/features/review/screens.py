"""Draws the review of a finished game: its chart and verdict, then one player's luck and decisions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import discord

from bot.storage.standings.ranking import SETTLED_CHOICES
from bot.strategy.review import Mistake, PlayerReview, Review
from bot.tables.players import Player
from bot.tables.refusals import Refusal
from bot.tables.table import Table
from bot.ui.features.review.controls import PLAYER_MENU
from bot.ui.features.review.verdict import verdict, versus
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Item, Screen, Upload, button, select
from bot.ui.kit.text import bold_name, distinct_players, fixed_time, percent, plain_name, side_by_side, stacked
from bot.ui.presenters.game_kind import STILL_SOLVING, GameKind
from bot.ui.scorepad.final import record_button
from bot.ui.scorepad.options import title
from bot.words import _, ngettext, percentage

CHART = "review.png"
ALT_TEXT_LIMIT = 1024


class Viewing(NamedTuple):
    """Says who reads a review, whose play it shows, and when the game ended."""

    ended_at: float | None
    own_seat: int | None  # the asker's, if they played
    shown_seat: int | None  # whose luck and decisions are shown
    public: bool


def review_screen(table: Table, game: GameKind, review: Review, chart: bytes | None, viewing: Viewing) -> Screen:
    """Build the review screen. Pass None for `chart` if the message already has the image."""
    players = distinct_players(table.seated)
    names = [bold_name(player) for player in players]
    when = fixed_time(viewing.ended_at, with_date=True) if viewing.ended_at else ""
    summary = stacked(when, verdict(table, review, names))
    embeds = [discord.Embed(description=summary, colour=game.presenter.colour)]
    embeds[0].set_author(name=title(table, game)).set_image(url=f"attachment://{CHART}")
    if (seat := viewing.shown_seat) is not None:
        details = _player_embed(game, review.players[seat], names[seat], public=viewing.public)
        basis = _("Luck and decisions are changes in win chance.")
        caveat = "" if review.exact else _("These chances are estimates.")
        embeds.append(details.set_footer(text=stacked(basis, caveat)))
    uploads = [] if chart is None else [Upload(CHART, chart, _alt_text(table, review, players))]
    return Screen(embeds=embeds, controls=list(_controls(table, review, players, viewing)), uploads=uploads)


def _player_embed(game: GameKind, player: PlayerReview, who: str, *, public: bool) -> discord.Embed:
    """Show one player's luck, decisions and costliest mistake. In public, grade nobody on a few decisions."""
    # Translators: this and the next three say what changed a player's chance to win. {change} is such as "+12%".
    luck = _("🎲 Luck {change}", change=_change(player.luck))
    decisions = _("🧠 Decisions {change}", change=_change(player.decisions))
    absence = _("⏱️ Timeouts or leaving {change}", change=_change(player.absence))
    others = _("👥 Others' turns {change}", change=_change(player.others))
    graded = player.choices >= (SETTLED_CHOICES if public else 1)
    lines = stacked(
        who,
        side_by_side(luck, decisions if graded else ""),
        absence if round(100 * player.absence) else others if graded else "",  # a phone has room for one of them
        _accuracy(player) if graded else "",
    )
    embed = discord.Embed(description=lines, colour=game.presenter.colour)
    if player.mistakes:
        costliest = player.mistakes[0]
        # Translators: {turn} counts this player's own turns.
        heading = _("Costliest decision, on turn {turn}", turn=costliest.own_turn)
        return embed.add_field(name=heading, value=_mistake(game, costliest), inline=False)
    embed.description = stacked(lines, _("✅ No mistakes.") if player.choices else _("No decisions to judge."))
    return embed


def _accuracy(player: PlayerReview) -> str:
    assert player.accuracy is not None
    choices, share = player.choices, percent(player.accuracy)
    return ngettext(
        "🎯 Accuracy {share} in {count} decision", "🎯 Accuracy {share} in {count} decisions", choices, share=share
    )


def _change(chance: float) -> str:
    """Format a change in win chance as a signed percentage."""
    sign = "" if round(100 * chance) == 0 else "+" if chance > 0 else "−"
    return sign + percentage(abs(chance))


def _mistake(game: GameKind, mistake: Mistake) -> str:
    """Compare the move that was played with the better one."""
    state, presenter = mistake.state, game.presenter
    rival = max(state.scores[seat] for seat in state.playing if seat != state.seat)
    played = presenter.tell_played(state, mistake.played, versus(state.scores[state.seat], rival))
    if (values := game.strategy.values(state)) is None:
        raise Refusal(STILL_SOLVING)
    had, best = values[mistake.played], values[mistake.better]
    digits = 1 if percentage(had, 1) != percentage(best, 1) else 2
    return stacked(
        # Translators: {move} is such as "Stayed on 12 at 40–55", and {chance} is the win chance that it left.
        _("❌ {move}: **{chance}** to win", move=played, chance=percentage(had, digits)),
        # Translators: {move} is such as "Rolling", which would have been better.
        _(
            "✅ {move}: **{chance}** to win",
            move=presenter.choice(state, mistake.better),
            chance=percentage(best, digits),
        ),
    )


def _controls(table: Table, review: Review, players: Sequence[Player], viewing: Viewing) -> Iterator[Item]:
    # Nothing is preselected, so that whoever reads a public review can choose any player.
    options = [
        discord.SelectOption(label=f"{seat + 1} · {plain_name(player)}", value=str(seat))
        for seat, player in enumerate(players)
    ]
    prompt = _("Show a player's review") if viewing.shown_seat is None else _("Show another player")
    yield select(prompt, options, PLAYER_MENU, table.id, row=0)
    readers = [seat for seat, p in enumerate(players) if p.user_id and (viewing.public or seat == viewing.own_seat)]
    if any(review.players[seat].mistakes for seat in readers):
        # Translators: a button that sets the presser's own mistakes again, as puzzles.
        yield button(_("Retry my mistakes"), Control.RETRY, table.id, style=discord.ButtonStyle.primary, row=1)
    yield record_button(table, row=1)


def _alt_text(table: Table, review: Review, players: Sequence[Player]) -> str:
    def describe(seat: int) -> str:
        chances = [moment[seat] for moment in review.curve[:-1]]
        start, low, high = percent(chances[0]), percent(min(chances)), percent(max(chances))
        who = plain_name(players[seat])
        if seat == table.current.winner:
            return _(
                "{who} began at {start}, lowest {low}, highest {high}, and won.",
                who=who,
                start=start,
                low=low,
                high=high,
            )
        return _(
            "{who} began at {start}, lowest {low}, highest {high}, and lost.", who=who, start=start, low=low, high=high
        )

    return " ".join([_("Chart of each player's win chance."), *map(describe, range(len(players)))])[:ALT_TEXT_LIMIT]
