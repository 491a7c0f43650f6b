"""Draws the parts of a scorepad that need only a state of play, so that a puzzle can look like a game."""

from collections.abc import Sequence

from bot.games.rules import CONTINUE, Action, Event, Happened, State, Verb
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.text import percent, side_by_side
from bot.ui.presenters.game_kind import GameKind
from bot.words import _, number

BAR_CELLS = 6


def throw_heading(game: GameKind, event: Event, keep: str, gallery: Gallery) -> str:
    """Show a throw in pictures, with what it scores for this keep."""
    heading = game.presenter.show_throw(event, keep, gallery.emojis).heading
    if event.kind is Happened.BUSTED:
        return heading
    return f"{heading}\u2002+{number(game.presenter.worth(event, keep))}"


def stakes(game: GameKind, state: State, keep: str) -> str:
    """Say what the player in turn stands to lose, and how likely that is. Return "" if they have nothing to weigh."""
    actions, roll, risk = game.rules.actions(state), Action(Verb.ROLL, keep), game.rules.bust_chance
    if CONTINUE in actions:
        continuing, fresh = percent(risk(state, CONTINUE)), percent(risk(state, roll))
        # Translators: the chance to bust on the last player's dice, and on fresh ones. It must fit one line of a phone.
        return _("To bust: **{continuing}** continuing, **{fresh}** fresh", continuing=continuing, fresh=fresh)
    if not (held := game.presenter.total(state, keep)):
        return ""
    # Translators: the points of this turn so far. It shares one line of a phone with the next, so be brief.
    at_stake = _("**{points}** at stake", points=held)
    if roll not in actions:
        return side_by_side(at_stake, _("no dice left"))
    # Translators: the chance that the next throw loses the turn.
    return side_by_side(at_stake, _("**{chance}** to bust", chance=percent(risk(state, roll))))


def score_lines(state: State, names: Sequence[str], at_stake: int = 0, chances: Sequence[float] | None = None) -> str:
    """Draw a line for each seat. `names` are ready to show, and `at_stake` is held by the player in turn."""
    digits = len(number(max(state.scores)))
    lines = []
    for seat, (name, score) in enumerate(zip(names, state.scores, strict=True)):
        chance = f" · {percent(chances[seat])}" if chances else ""
        if seat in state.out:
            # Translators: the player is out of the game.
            who = _("~~{name}~~ · out", name=name)
        else:
            who = f"**{name}**{chance} ◂" if seat == state.seat else f"{name}{chance}"
        progress = bar(score, at_stake if seat == state.seat else 0, state.target)
        lines.append(f"`{progress} {number(score):>{digits}}` {who}")
    return "\n".join(lines)


def bar(score: int, at_stake: int, target: int) -> str:
    """Draw a progress bar of what is banked, at stake and still to go. It is full only at the target."""

    def cells(points: int) -> int:
        return BAR_CELLS if points >= target else min(round(BAR_CELLS * points / target), BAR_CELLS - 1)

    return ("█" * cells(score)).ljust(cells(score + at_stake), "▒").ljust(BAR_CELLS, "░")
