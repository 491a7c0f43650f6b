"""The scorepad of a game that was played and has ended."""

import discord

from bot.games.dice import fingerprint
from bot.tables.results import RatingChange, places
from bot.tables.table import Table
from bot.tables.update import Update
from bot.ui.game_kind import GameKind
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import GOLD, GREY, Screen, button
from bot.ui.kit.text import medal, name_of, signed
from bot.ui.scorepad.options import terms, title
from bot.ui.scorepad.story import headline, retell


def finished(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, state = update.table, update.table.current
    assert state.winner is not None
    winner, place_of = table.player_at(state.winner), places(state)
    embed = discord.Embed(title=title(table, game), description=headline(table, game, gallery).text, colour=GOLD)
    if game.presenter.corner_picture:
        embed.set_thumbnail(url=gallery.urls.get("trophy"))
    lines = (
        f"{medal(place_of[seat])} {_score(table, seat)}{_rating(update.ratings.get(seat))}"
        for seat in sorted(range(len(place_of)), key=place_of.__getitem__)
    )
    cheer = f"{gallery.emojis.get('trophy', '🏆')} **{name_of(winner)}** wins on turn {state.turn + 1:,}! 🎉"
    embed.add_field(name="Game over", value=cheer, inline=False)
    embed.add_field(name="Places and ratings" if update.ratings else "Places", value="\n".join(lines), inline=False)
    embed.add_field(name="Last turns", value=retell(table, game, table.recent[-2:]), inline=False)
    who = f"<@{winner.user_id}>" if winner.user_id else f"**{name_of(winner)}**"
    controls = [
        button("Rematch", Control.REMATCH, table.id, style=discord.ButtonStyle.primary),
        button("Review", Control.REVIEW, table.id),
        button("Record", Control.RECORD, table.id),
    ]
    return Screen(f"🏆 {who} wins!", [_with_dice(embed, table)], controls)


def stopped(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table = update.table
    embed = discord.Embed(title=title(table, game), description="This game was stopped, with no result.", colour=GREY)
    embed.add_field(name="Scores", value="\n".join(_score(table, seat) for seat in range(len(table.seats))))
    controls = [button("Rematch", Control.REMATCH, table.id), button("Record", Control.RECORD, table.id)]
    return Screen(embeds=[_with_dice(embed, table)], controls=controls)


def _with_dice(embed: discord.Embed, table: Table) -> discord.Embed:
    secret = table.setup.secret
    proof = f"Fingerprint `{fingerprint(secret)}`\nSecret `{secret.hex()}`"
    return embed.add_field(name="The dice", value=proof, inline=False).set_footer(text=terms(table))


def _score(table: Table, seat: int) -> str:
    state = table.current
    return f"**{name_of(table.player_at(seat))}** {'out' if seat in state.out else f'{state.scores[seat]:,}'}"


def _rating(change: RatingChange | None) -> str:
    return f" · {change.after:.0f} ({signed(round(change.after) - round(change.before))})" if change else ""
