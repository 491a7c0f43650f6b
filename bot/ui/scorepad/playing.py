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
from bot.ui.kit.text import bold_name, name_of, percent, relative_time, side_by_side
from bot.ui.scorepad.options import terms, title
from bot.ui.scorepad.story import headline, retell
from bot.words import Message, _, number

BAR_CELLS = 6
SHORT_FINGERPRINT = 16

_VERBS = {Verb.ROLL: Message("Roll"), Verb.STAY: Message("Stay"), Verb.CONTINUE: Message("Continue")}


def playing(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, player = update.table, update.table.in_turn
    news = headline(table, game, gallery)
    embed = discord.Embed(title=title(table, game), description=news.text, colour=news.colour)
    if game.presenter.corner_picture:
        embed.set_thumbnail(url=gallery.urls.get(news.picture))
    embed.add_field(name=_scores_heading(update), value=_scores(update, game), inline=False)
    embed.add_field(name=_("Last turns"), value=retell(table, game, table.recent), inline=False)
    # Last, so that the stakes are beside the buttons.
    embed.add_field(name=_("Turn {turn}", turn=table.current.turn + 1), value=_stakes(update, game), inline=False)
    dice = _("Fingerprint {fingerprint}", fingerprint=fingerprint(table.setup.secret)[:SHORT_FINGERPRINT])
    embed.set_footer(text=side_by_side(terms(table), dice))
    who = f"<@{player.user_id}>" if player.user_id else bold_name(player)
    content = _("{who}, your turn.", who=who) if player.user_id else _("{who} is playing…", who=who)
    return Screen(content, [embed], _controls(table, game))


def _scores_heading(update: Update) -> str:
    if update.chances is None:
        return _("Scores")
    return _("Scores · exact win chance") if update.exact else _("Scores · estimated win chance")


def _scores(update: Update, game: GameKind) -> str:
    table, state = update.table, update.table.current
    digits = len(number(max(state.scores)))
    lines = []
    for seat, (player, score) in enumerate(zip(table.seated, state.scores, strict=True)):
        at_stake = game.presenter.total(state, table.keep) if seat == state.seat else 0
        name, chance = name_of(player), f" · {percent(update.chances[seat])}" if update.chances else ""
        if seat in state.out:
            # Translators: the player is out of the game.
            who = _("~~{name}~~ · out", name=name)
        else:
            who = f"**{name}**{chance} ◂" if seat == state.seat else f"{name}{chance}"
        lines.append(f"`{_bar(score, at_stake, state.target)} {number(score):>{digits}}` {who}")
    return "\n".join(lines)


def _bar(score: int, at_stake: int, target: int) -> str:
    """Banked, then at stake, then still to go. Full only at the target."""

    def cells(points: int) -> int:
        return BAR_CELLS if points >= target else min(round(BAR_CELLS * points / target), BAR_CELLS - 1)

    return ("█" * cells(score)).ljust(cells(score + at_stake), "▒").ljust(BAR_CELLS, "░")


def _stakes(update: Update, game: GameKind) -> str:
    table, state = update.table, update.table.current
    who = bold_name(table.in_turn)
    total, roll = game.presenter.total(state, table.keep), Action(Verb.ROLL, table.keep)

    def risk(action: Action) -> str:
        return f"**{percent(table.rules.bust_chance(state, action))}**"

    lines = [_("{who} holds **{points}** this turn", who=who, points=total) if total else _("{who} to roll", who=who)]
    if CONTINUE in table.actions:
        # Translators: the chance to bust when starting afresh, and when taking over the last player's dice.
        lines.append(
            _("Bust chance {fresh} fresh, {continuing} continuing", fresh=risk(roll), continuing=risk(CONTINUE))
        )
    elif roll in table.actions:
        lines.append(_("Bust chance {chance}", chance=risk(roll)))
    else:
        lines.append(_("No dice left to roll"))
    if max(state.scores) >= state.target:
        lines.append(_("🏁 Last turn: beat **{score}**", score=max(state.scores[seat] for seat in state.playing)))
    if update.deadline is None:
        lines.append(_("💭 Thinking…"))
    elif state.seat in table.warned:
        # Translators: Discord shows {when} as "in 40 seconds".
        lines.append(_("⏳ Out of the game {when}", when=relative_time(update.deadline)))
    else:
        # Translators: Discord shows {when} as "in 40 seconds".
        lines.append(_("⏳ Time's up {when}", when=relative_time(update.deadline)))
    return "\n".join(lines)


def _controls(table: Table, game: GameKind) -> list[Item]:
    person, actions = table.in_turn.level is None, table.actions

    def move(action: Action, style: discord.ButtonStyle) -> Item:
        legal = action in actions
        label = game.presenter.label(table.state, action) if legal else _VERBS[action.verb]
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
        controls.append(button(_("Hint"), Control.HINT, table.id, table.version, enabled=person, row=1))
    return [_keeps(table, game, enabled=person), *controls] if game.presenter.keeps_dice else controls


def _keeps(table: Table, game: GameKind, *, enabled: bool) -> Item:
    """Shown even with nothing to keep, so that the buttons under it stay put."""
    chosen = table.keep
    options = [
        discord.SelectOption(label=game.presenter.keep_label(table.state, keep), value=keep, default=keep == chosen)
        for keep in dict.fromkeys(action.keep for action in table.actions if action.keep)
    ]
    usable = enabled and bool(options)
    options = options or [discord.SelectOption(label=_("Nothing to keep yet"), value="none", default=True)]
    shown = next(option.label for option in options if option.default)  # for clients that ignore a new default
    return select(shown, options, Control.KEEP, table.id, table.version, enabled=usable, row=0)
