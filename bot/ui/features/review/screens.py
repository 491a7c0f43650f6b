"""The review of a finished game."""

import discord

from bot.strategy.review import Mistake, PlayerReview, Review
from bot.tables.table import Table
from bot.ui.game_kind import GameKind
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Screen, Upload, button
from bot.ui.kit.text import count, name_of, percent, plain_name, signed

CHART = "review.png"
ALT_TEXT_LIMIT = 1024


def review_screen(table: Table, game: GameKind, review: Review, chart: bytes) -> Screen:
    title = f"Review · {game.presenter.title}"
    embed = discord.Embed(title=title, description=_verdict(table, review), colour=game.presenter.colour)
    embed.set_image(url=f"attachment://{CHART}")
    shown = 3 if len(review.players) <= 3 else 1
    for seat, account in enumerate(review.players):
        won = seat == table.current.winner
        lines = [f"**{name_of(table.player_at(seat))}**{' 🏆' * won} · {_accuracy(account)}", _split(account, won=won)]
        lines += [f"- {_mistake(game, mistake)}" for mistake in account.mistakes[:shown]]
        embed.add_field(name=f"Seat {seat + 1}", value="\n".join(lines), inline=False)
    basis = "Exact" if review.exact else "Estimates"
    embed.set_footer(text=f"{basis}, in points of win chance. A player's figures add up to 100 for a win, else to 0.")
    uploads = [Upload(CHART, chart, _alt_text(table, review))]
    return Screen(embeds=[embed], controls=[button("Record", Control.RECORD, table.id)], uploads=uploads)


def _verdict(table: Table, review: Review) -> str:
    """The result, and for two players whom the dice and the decisions favoured."""
    state = table.current
    assert state.winner is not None
    names = [f"**{name_of(player)}**" for player in table.seated]
    rivals = [state.scores[seat] for seat in state.playing if seat != state.winner]
    result = f"{names[state.winner]} won " + (
        f"{state.scores[state.winner]:,}–{max(rivals):,}." if rivals else "as the last one in."
    )
    if len(names) > 2:
        return result

    def edge(cause: str, points: float) -> str:
        if abs(points) < 0.5:
            return f"{cause} were even."
        return f"{cause} favoured {names[points < 0]} by {count(round(abs(points)) or 1, 'point')}."

    first, second = review.players
    dice, decisions = 100 * (first.luck - second.luck), 100 * (first.decisions - second.decisions)
    return "\n".join((result, edge("🎲 The dice", dice), edge("🧠 Decisions", decisions)))


def _accuracy(account: PlayerReview) -> str:
    if account.accuracy is None:
        return "no decisions to judge"
    return f"accuracy **{percent(account.accuracy)}** in {count(account.choices, 'decision')}"


def _split(account: PlayerReview, *, won: bool) -> str:
    own = {"luck": account.luck, "decisions": account.decisions, "timeouts or leaving": account.absence}
    points = {name: round(100 * change, 1) for name, change in own.items() if change or name in ("luck", "decisions")}
    start = round(100 * account.start, 1)
    points["others' turns"] = 100 * won - start - sum(points.values())
    return f"Start {start:.1f} · " + " · ".join(f"{name}\u00a0{signed(change, 1)}" for name, change in points.items())


def _mistake(game: GameKind, mistake: Mistake) -> str:
    state = mistake.state
    rival = max(state.scores[seat] for seat in state.playing if seat != state.seat)
    return (
        f"{game.presenter.past(state, mistake.played).capitalize()} at {state.scores[state.seat]:,}–{rival:,}; "
        f"{game.presenter.instead(state, mistake.better)} was worth {100 * mistake.cost:.1f} points of win chance more."
    )


def _alt_text(table: Table, review: Review) -> str:
    def course(seat: int) -> str:
        chances = [moment[seat] for moment in review.curve]
        extremes = f"lowest {percent(min(chances[:-1]))}, highest {percent(max(chances[:-1]))}"
        ending = "won" if seat == table.current.winner else "lost"
        return f"{plain_name(table.player_at(seat))} began at {percent(chances[0])}, {extremes}, and {ending}."

    return " ".join(["Chart of each player's win chance.", *map(course, range(len(table.seats)))])[:ALT_TEXT_LIMIT]
