"""Tells in words what has just happened at a party. Each piece keeps to a line or two of a phone."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.games.party import PartyState, Round, wipes_out, worth
from bot.games.rules import ROLL
from bot.tables.table import Table
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import GOLD, RED
from bot.ui.kit.text import percent, side_by_side, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.party.parts import FEW, show_throw, some_of
from bot.ui.scorepad.story import RARE
from bot.words import _, ngettext, number

BIG_BUST = 25  # points


class Story(NamedTuple):
    heading: str
    line: str
    crowd_title: str
    crowd: str
    picture: str | None
    colour: int


def story(table: Table, game: GameKind, gallery: Gallery, names: Sequence[str]) -> Story:
    state = table.party_state
    if state.tied:
        return _tie_break(state, game, gallery, names)
    if state.round.throws:
        return _in_a_round(state, game, gallery, names)
    if state.last_round is None:
        guests = ngettext("{count} player is in", "{count} players are in", len(state.round.still_in))
        crowd = _("Press **Stay** after a throw to bank the total. Do nothing, and you roll on.")
        heading, line = _("🎉 The party begins"), _("Here comes the first throw.")
        return Story(heading, line, guests, crowd, game.presenter.mascot, game.presenter.colour)
    if state.last_round.busted:
        return _bust(state.last_round, game, gallery, names)
    return _all_stayed(state.last_round, game, names)


def scored(game: GameKind, throw: str, gallery: Gallery) -> str:
    return f"{show_throw(game, throw, gallery).heading}\u2002+{number(worth(throw))}"


def _in_a_round(state: PartyState, game: GameKind, gallery: Gallery, names: Sequence[str]) -> Story:
    throw, still_in = state.round.throws[-1], state.round.still_in
    line = side_by_side(
        _("**{points}** at stake", points=state.total),
        _("**{chance}** to bust", chance=percent(game.rules.bust_chance(state, ROLL))),
    )
    # Translators: how many have not stayed in this round.
    title = _("Still in · {count} of {all}", count=len(still_in), all=len(still_in) + len(state.round.stays))
    crowd = stacked(_who_is_in(state, names), _threat(state, names) or _latest_stays(state.round, names))
    colour = GOLD if game.rules.rarity(throw) < RARE or len(still_in) == 1 else game.presenter.colour
    return Story(scored(game, throw, gallery), line, title, crowd, show_throw(game, throw, gallery).picture, colour)


def _who_is_in(state: PartyState, names: Sequence[str]) -> str:
    still_in = state.round.still_in
    if len(still_in) == 1:
        return _("😰 Only **{name}** is still in!", name=names[still_in[0]])
    if len(still_in) <= FEW:
        return "🐷 " + some_of([f"**{names[seat]}**" for seat in still_in])
    everyone = len(still_in) + len(state.round.stays)
    cells = min(10, everyone)
    pigs = max(1, cells * len(still_in) // everyone)
    return "🐷" * pigs + "💰" * (cells - pigs)


def _threat(state: PartyState, names: Sequence[str]) -> str:
    """Name whoever could win within a throw or two."""
    best = max(state.scores[seat] for seat in state.round.still_in)
    if (needed := state.target - best - state.total) > 10:
        return ""
    who = some_of([names[seat] for seat in state.round.still_in if state.scores[seat] == best], 2)
    # Translators: {who} is one name or several, and {points} is what they lack to reach the target.
    return _("🏁 **{points}** to go for {who}", points=needed, who=who)


def _latest_stays(this_round: Round, names: Sequence[str]) -> str:
    if not this_round.stays:
        return _("Nobody has stayed yet.")
    points = this_round.stays[-1].points
    who = some_of([names[stay.seat] for stay in reversed(this_round.stays) if stay.points == points], 3)
    # Translators: {who} is one name or several, who have just banked these points.
    return _("💰 +{points} for {who}", points=points, who=who)


def _bust(ended: Round, game: GameKind, gallery: Gallery, names: Sequence[str]) -> Story:
    throw, caught, total = ended.throws[-1], [names[seat] for seat in ended.still_in], ended.total
    if wipes_out(throw):
        line = ngettext("💀 **{count}** loses everything!", "💀 **{count}** lose everything!", len(caught))
    elif not total:
        line = _("💥 Nothing was at stake yet.")
    elif total >= BIG_BUST:
        line = _("💥 Ouch! **{points}** up in smoke!", points=total)
    else:
        line = _("💥 There goes **{points}**.", points=total)
    escaped = [names[stay.seat] for stay in reversed(ended.stays) if stay.points == total]
    if escaped:
        # Translators: {who} is one name or several, who stayed right before the bust.
        aside = _("😅 Just in time: {who}", who=some_of(escaped, 2))
    else:
        aside = _latest_stays(ended, names) if ended.stays else _("Everyone is back in.")
    # Translators: how many were still in when the round ended in a bust.
    title, shown = _("Caught · {count}", count=len(caught)), show_throw(game, throw, gallery)
    return Story(shown.heading, line, title, stacked("💥 " + some_of(caught), aside), shown.picture, RED)


def _all_stayed(ended: Round, game: GameKind, names: Sequence[str]) -> Story:
    crowd = stacked(_latest_stays(ended, names), _("Everyone is back in."))
    heading, line = _("💰 Everyone stayed"), _("The pigs caught nobody.")
    # Translators: over the names of those who stayed last in a round.
    return Story(heading, line, _("Held out longest"), crowd, game.presenter.mascot, game.presenter.colour)


def _tie_break(state: PartyState, game: GameKind, gallery: Gallery, names: Sequence[str]) -> Story:
    aside = _("One throw each, and the best wins.")
    if state.tie_break:
        best = max(worth(throw) for _seat, throw in state.tie_break)
        heading, line = _("⚔️ Tied again!"), _("The best throws scored **{points}**.", points=best)
        beaten = [f"{names[seat]} ({number(worth(throw))})" for seat, throw in state.tie_break if worth(throw) < best]
        if beaten:
            # Translators: {who} is one name or several, each with the points of the throw that lost a tie-break.
            aside = _("💨 Beaten: {who}", who=some_of(beaten, 2))
    else:
        heading, line = _("⚔️ Tie-break!"), scored(game, state.round.throws[-1], gallery)
    crowd = stacked(some_of([f"**{names[seat]}**" for seat in state.tied]), aside)
    # Translators: {count} is how many share the highest score.
    title = _("Tied on {points} · {count}", points=state.scores[state.tied[0]], count=len(state.tied))
    return Story(heading, line, title, crowd, "trophy", GOLD)
