"""The scorepad of a game that was played and has ended."""

import discord

from bot.games.dice import fingerprint
from bot.tables.results import RatingChange, places
from bot.tables.table import Table
from bot.tables.update import Update
from bot.ui.emojis import Gallery
from bot.ui.game import Game
from bot.ui.ids import Control
from bot.ui.screens.options import terms, title
from bot.ui.screens.screen import GOLD, GREY, Screen, button
from bot.ui.screens.story import headline, retell
from bot.ui.text import count, medal, name_of, signed


def finished(update: Update, game: Game, gallery: Gallery) -> Screen:
    table, state = update.table, update.table.game
    assert state.winner is not None
    winner, place_of = table.player_at(state.winner), places(state)
    embed = _ended(table, game, headline(table, game, gallery).text, GOLD)
    if game.presenter.corner_picture:
        embed.set_thumbnail(url=gallery.urls.get("trophy"))
    lines = (
        f"{medal(place_of[seat])} {_score(table, seat)}{_rating(update.ratings.get(seat))}"
        for seat in sorted(range(len(place_of)), key=place_of.__getitem__)
    )
    cheer = (
        f"{gallery.emojis.get('trophy', '🏆')} **{name_of(winner)}** wins in {count(state.turn + 1, 'turn')}! 🎉🎉🎉"
    )
    embed.add_field(name="Game over", value=cheer, inline=False)
    embed.add_field(name="Places and ratings" if update.ratings else "Places", value="\n".join(lines), inline=False)
    embed.add_field(name="Last turns", value=retell(table, game, table.recent), inline=False)
    who = f"<@{winner.user_id}>" if winner.user_id else f"**{name_of(winner)}**"
    controls = [
        button("Rematch", Control.REMATCH, table.id, style=discord.ButtonStyle.primary),
        button("Review", Control.REVIEW, table.id),
        button("Record", Control.RECORD, table.id),
    ]
    return Screen(f"🏆 {who} wins!", [embed], controls)


def stopped(update: Update, game: Game, gallery: Gallery) -> Screen:
    table = update.table
    embed = _ended(table, game, "This game was stopped, so it has no result.", GREY)
    embed.add_field(name="Scores", value="\n".join(_score(table, seat) for seat in range(len(table.seats))))
    controls = [button("Rematch", Control.REMATCH, table.id), button("Record", Control.RECORD, table.id)]
    return Screen(embeds=[embed], controls=controls)


def _ended(table: Table, game: Game, text: str, colour: int) -> discord.Embed:
    secret = table.setup.secret
    embed = discord.Embed(title=title(table, game), description=text, colour=colour)
    return embed.set_footer(
        text=f"{terms(table)}\nDice fingerprint: {fingerprint(secret)}\nDice secret: {secret.hex()}"
    )


def _score(table: Table, seat: int) -> str:
    return f"**{name_of(table.player_at(seat))}** {'out' if seat in table.game.out else f'{table.game.scores[seat]:,}'}"


def _rating(change: RatingChange | None) -> str:
    return f" · {change.after:.0f} ({signed(round(change.after) - round(change.before))})" if change else ""
