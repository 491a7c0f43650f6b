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
from bot.ui.kit.text import bold_name, medal, rating, signed
from bot.ui.scorepad.options import terms, title
from bot.ui.scorepad.story import headline, retell
from bot.words import _, number, pgettext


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
    trophy = gallery.emojis.get("trophy", "🏆")
    cheer = _("{trophy} {who} wins on turn {turn}! 🎉", trophy=trophy, who=bold_name(winner), turn=state.turn + 1)
    embed.add_field(name=_("Game over"), value=cheer, inline=False)
    embed.add_field(
        name=_("Places and ratings") if update.ratings else _("Places"), value="\n".join(lines), inline=False
    )
    embed.add_field(name=_("Last turns"), value=retell(table, game, table.recent[-2:]), inline=False)
    who = f"<@{winner.user_id}>" if winner.user_id else bold_name(winner)
    controls = [
        button(_("Rematch"), Control.REMATCH, table.id, style=discord.ButtonStyle.primary),
        button(pgettext("button", "Review"), Control.REVIEW, table.id),
        button(pgettext("button that gives the game's file", "Record"), Control.RECORD, table.id),
    ]
    return Screen(_("🏆 {who} wins!", who=who), [_with_dice(embed, table)], controls)


def stopped(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table = update.table
    embed = discord.Embed(
        title=title(table, game), description=_("This game was stopped, with no result."), colour=GREY
    )
    embed.add_field(name=_("Scores"), value="\n".join(_score(table, seat) for seat in range(len(table.seats))))
    controls = [
        button(_("Rematch"), Control.REMATCH, table.id),
        button(pgettext("button that gives the game's file", "Record"), Control.RECORD, table.id),
    ]
    return Screen(embeds=[_with_dice(embed, table)], controls=controls)


def _with_dice(embed: discord.Embed, table: Table) -> discord.Embed:
    secret = table.setup.secret
    proof = _("Fingerprint `{fingerprint}`\nSecret `{secret}`", fingerprint=fingerprint(secret), secret=secret.hex())
    embed.add_field(name=_("The dice"), value=proof, inline=False)
    return embed.set_footer(text=footer) if (footer := terms(table)) else embed


def _score(table: Table, seat: int) -> str:
    state, who = table.current, bold_name(table.player_at(seat))
    # Translators: in place of a score, for a player who went out of the game.
    return _("{who} out", who=who) if seat in state.out else f"{who} {number(state.scores[seat])}"


def _rating(change: RatingChange | None) -> str:
    return f" · {rating(change.after)} ({signed(round(change.after) - round(change.before))})" if change else ""
