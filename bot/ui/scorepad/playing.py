"""The scorepad of a running game."""

import discord

from bot.games.dice import fingerprint
from bot.games.rules import CONTINUE, Action, Verb
from bot.tables.table import Table
from bot.tables.update import Update
from bot.ui.game_kind import GameKind
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Item, Screen, button, select
from bot.ui.kit.text import name_of, percent, relative_time
from bot.ui.scorepad.options import terms, title
from bot.ui.scorepad.story import headline, retell

BAR_CELLS = 6
SHORT_FINGERPRINT = 16


def playing(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, player = update.table, update.table.in_turn
    news = headline(table, game, gallery)
    embed = discord.Embed(title=title(table, game), description=news.text, colour=news.colour)
    if game.presenter.corner_picture:
        embed.set_thumbnail(url=gallery.urls.get(news.picture))
    chances = "" if update.chances is None else f" · {'exact' if update.exact else 'estimated'} win chance"
    embed.add_field(name=f"Scores{chances}", value=_scores(update, game), inline=False)
    embed.add_field(name="Last turns", value=retell(table, game, table.recent), inline=False)
    # Last, so that the stakes are beside the buttons.
    embed.add_field(name=f"Turn {table.current.turn + 1}", value=_stakes(update, game), inline=False)
    embed.set_footer(text=f"{terms(table)} · Fingerprint {fingerprint(table.setup.secret)[:SHORT_FINGERPRINT]}")
    content = f"<@{player.user_id}>, your turn." if player.user_id else f"**{name_of(player)}** is playing…"
    return Screen(content, [embed], _controls(table, game))


def _scores(update: Update, game: GameKind) -> str:
    table, state = update.table, update.table.current
    digits = len(f"{max(state.scores):,}")
    lines = []
    for seat, (player, score) in enumerate(zip(table.seated, state.scores, strict=True)):
        at_stake = game.presenter.total(state, table.keep) if seat == state.seat else 0
        name, chance = name_of(player), f" · {percent(update.chances[seat])}" if update.chances else ""
        if seat in state.out:
            who = f"~~{name}~~ · out"
        else:
            who = f"**{name}**{chance} ◂" if seat == state.seat else f"{name}{chance}"
        lines.append(f"`{_bar(score, at_stake, state.target)} {score:>{digits},}` {who}")
    return "\n".join(lines)


def _bar(score: int, at_stake: int, target: int) -> str:
    """Banked, then at stake, then still to go. Full only at the target."""

    def cells(points: int) -> int:
        return BAR_CELLS if points >= target else min(round(BAR_CELLS * points / target), BAR_CELLS - 1)

    return ("█" * cells(score)).ljust(cells(score + at_stake), "▒").ljust(BAR_CELLS, "░")


def _stakes(update: Update, game: GameKind) -> str:
    table, state = update.table, update.table.current
    who = f"**{name_of(table.in_turn)}**"
    total, roll = game.presenter.total(state, table.keep), Action(Verb.ROLL, table.keep)

    def risk(action: Action) -> str:
        return f"**{percent(table.rules.bust_chance(state, action))}**"

    lines = [f"{who} holds **{total:,}** this turn" if total else f"{who} to roll"]
    if CONTINUE in table.actions:
        lines.append(f"Bust chance {risk(roll)} fresh, {risk(CONTINUE)} continuing")
    else:
        lines.append(f"Bust chance {risk(roll)}" if roll in table.actions else "No dice left to roll")
    if max(state.scores) >= state.target:
        lines.append(f"🏁 Last turn: beat **{max(state.scores[seat] for seat in state.playing):,}**")
    if update.deadline is None:
        lines.append("💭 Thinking…")
    else:
        stake = "Out of the game" if state.seat in table.warned else "Time's up"
        lines.append(f"⏳ {stake} {relative_time(update.deadline)}")
    return "\n".join(lines)


def _controls(table: Table, game: GameKind) -> list[Item]:
    person, actions = table.in_turn.level is None, table.actions

    def move(action: Action, style: discord.ButtonStyle) -> Item:
        legal = action in actions
        label = game.presenter.label(table.state, action) if legal else action.verb.title()
        return button(
            label, Control(action.verb), table.id, table.version, style=style, enabled=legal and person, row=1
        )

    # Nobody stays before rolling, so Continue can borrow Stay's place and Roll never moves.
    second = CONTINUE if CONTINUE in actions else Action(Verb.STAY, table.keep)
    controls = [
        move(Action(Verb.ROLL, table.keep), discord.ButtonStyle.primary),
        move(second, discord.ButtonStyle.success),
    ]
    if table.options.coach:
        controls.append(button("Hint", Control.HINT, table.id, table.version, enabled=person, row=1))
    return [_keeps(table, game, enabled=person), *controls] if game.presenter.keeps_dice else controls


def _keeps(table: Table, game: GameKind, *, enabled: bool) -> Item:
    """Shown even with nothing to keep, so that the buttons under it stay put."""
    chosen = table.keep
    options = [
        discord.SelectOption(label=game.presenter.keep_label(table.state, keep), value=keep, default=keep == chosen)
        for keep in dict.fromkeys(action.keep for action in table.actions if action.keep)
    ]
    usable = enabled and bool(options)
    options = options or [discord.SelectOption(label="Nothing to keep yet", value="none", default=True)]
    shown = next(option.label for option in options if option.default)  # for clients that ignore a new default
    return select(shown, options, Control.KEEP, table.id, table.version, enabled=usable, row=0)
