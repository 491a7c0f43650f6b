"""The review of a finished game."""

import discord

from bot.strategy.review import Mistake, PlayerReview, Review
from bot.tables.table import Table
from bot.ui.game_kind import GameKind
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Screen, Upload, button
from bot.ui.kit.text import bold_name, decimal, name_of, percent, plain_name, side_by_side, signed, stacked
from bot.words import _, ngettext, number, pgettext

CHART = "review.png"
ALT_TEXT_LIMIT = 1024


def review_screen(table: Table, game: GameKind, review: Review, chart: bytes) -> Screen:
    title = _("Review · {game}", game=game.presenter.title)
    embed = discord.Embed(title=title, description=_verdict(table, review), colour=game.presenter.colour)
    embed.set_image(url=f"attachment://{CHART}")
    shown = 3 if len(review.players) <= 3 else 1
    for seat, account in enumerate(review.players):
        won = seat == table.current.winner
        lines = [f"**{name_of(table.player_at(seat))}**{' 🏆' * won} · {_accuracy(account)}", _split(account, won=won)]
        lines += [f"- {_mistake(game, mistake)}" for mistake in account.mistakes[:shown]]
        embed.add_field(name=_("Seat {seat}", seat=seat + 1), value="\n".join(lines), inline=False)
    if review.exact:
        basis = _("Exact, in points of win chance. A player's figures add up to 100 for a win, else to 0.")
    else:
        basis = _("Estimates, in points of win chance. A player's figures add up to 100 for a win, else to 0.")
    embed.set_footer(text=basis)
    record = button(pgettext("button that gives the game's file", "Record"), Control.RECORD, table.id)
    uploads = [Upload(CHART, chart, _alt_text(table, review))]
    return Screen(embeds=[embed], controls=[record], uploads=uploads)


def _verdict(table: Table, review: Review) -> str:
    """The result, and for two players whom the dice and the decisions favoured."""
    state = table.current
    assert state.winner is not None
    names = [bold_name(player) for player in table.seated]
    if rivals := [state.scores[seat] for seat in state.playing if seat != state.winner]:
        result = _(
            "{who} won {scores}.", who=names[state.winner], scores=_versus(state.scores[state.winner], max(rivals))
        )
    else:
        result = _("{who} won as the last one in.", who=names[state.winner])
    if len(names) > 2:
        return result
    first, second = review.players
    dice, decisions = round(100 * (first.luck - second.luck)), round(100 * (first.decisions - second.decisions))
    return stacked(
        result, _edge_from_dice(names[dice < 0], abs(dice)), _edge_from_decisions(names[decisions < 0], abs(decisions))
    )


def _edge_from_dice(who: str, points: int) -> str:
    if not points:
        return _("🎲 The dice were even.")
    # Translators: percentage points of the chance to win.
    return ngettext(
        "🎲 The dice favoured {who} by {count} point.", "🎲 The dice favoured {who} by {count} points.", points, who=who
    )


def _edge_from_decisions(who: str, points: int) -> str:
    if not points:
        return _("🧠 Decisions were even.")
    return ngettext(
        "🧠 Decisions favoured {who} by {count} point.",
        "🧠 Decisions favoured {who} by {count} points.",
        points,
        who=who,
    )


def _versus(score: int, rival: int) -> str:
    return f"{number(score)}–{number(rival)}"


def _accuracy(account: PlayerReview) -> str:
    if account.accuracy is None:
        return _("no decisions to judge")
    choices, share = account.choices, percent(account.accuracy)
    return ngettext(
        "accuracy **{share}** in {count} decision", "accuracy **{share}** in {count} decisions", choices, share=share
    )


def _split(account: PlayerReview, *, won: bool) -> str:
    # Translators: this and the next label what changed a player's chance to win, as in "luck +12.5".
    own = [(_("luck"), account.luck), (_("decisions"), account.decisions)]
    if account.absence:
        own.append((_("timeouts or leaving"), account.absence))
    start, causes = round(100 * account.start, 1), [(label, round(100 * change, 1)) for label, change in own]
    causes.append((_("others' turns"), 100 * won - start - sum(points for _label, points in causes)))
    # Translators: the player's chance to win when the game began.
    began = _("Start {chance}", chance=decimal(start))
    return side_by_side(began, *(f"{label}\u00a0{signed(points, 1)}" for label, points in causes))


def _mistake(game: GameKind, mistake: Mistake) -> str:
    state = mistake.state
    rival = max(state.scores[seat] for seat in state.playing if seat != state.seat)
    played = game.presenter.tell_played(state, mistake.played, _versus(state.scores[state.seat], rival))
    better = game.presenter.tell_better(state, mistake.better, decimal(100 * mistake.cost))
    # Translators: two whole clauses, as in "Stayed on 12 at 40–55; rolling was worth 2.5 points of win chance more."
    return _("{played}; {better}.", played=played, better=better)


def _alt_text(table: Table, review: Review) -> str:
    def course(seat: int) -> str:
        chances = [moment[seat] for moment in review.curve[:-1]]
        who = plain_name(table.player_at(seat))
        start, low, high = percent(chances[0]), percent(min(chances)), percent(max(chances))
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

    return " ".join([_("Chart of each player's win chance."), *map(course, range(len(table.seats)))])[:ALT_TEXT_LIMIT]
