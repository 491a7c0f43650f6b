"""Draws a puzzle in the style of a scorepad, before and after it is answered."""

from collections.abc import Sequence
from dataclasses import dataclass

import discord

from bot.games.versions import for_rules
from bot.strategy.puzzles.puzzle import Puzzle, PuzzleOption
from bot.tables.refusals import Refusal
from bot.ui.features.daily.controls import PuzzleControl
from bot.ui.features.daily.why import why
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import GREY, RED, Item, Screen, button
from bot.ui.kit.text import percent, side_by_side, stacked
from bot.ui.presenters.game_kind import GameKind, GameKinds
from bot.ui.scorepad.options import switch
from bot.ui.scorepad.position import score_lines, throw_heading
from bot.words import Message, _, percentage, pgettext

GREEN = 0x3BA55D
OUT_OF_DATE = Message("That puzzle is out of date. `/puzzle` has a new one.")

_BUTTONS_IN_A_ROW = 5
_NEXT_ROW = 2  # below the options, so that a double tap on one cannot skip its answer


def option_at(puzzle: Puzzle, index: int) -> PuzzleOption:
    """Return the move that an answer button stands for. Raise Refusal if the puzzle has no such move."""
    if index >= len(puzzle.options):
        raise Refusal(OUT_OF_DATE)
    return puzzle.options[index]


def next_button(label: str, control: str, *arguments: object) -> Item:
    """Build the button that moves on from an answered puzzle."""
    return button(label, control, *arguments, style=discord.ButtonStyle.primary, row=_NEXT_ROW)


@dataclass(frozen=True, slots=True)
class Card:
    """Draws one puzzle, as a question or with its answer."""

    games: GameKinds
    gallery: Gallery
    puzzle: Puzzle
    control: str  # the control that the answer buttons carry
    arguments: Sequence[object]  # its arguments, to which each button adds its own index
    names: Sequence[str] = ()  # escaped, by seat; if empty, every opponent is "Rival"

    def question(self, heading: str) -> Screen:
        """Build the screen that asks for the best move."""
        text = stacked(*(self._stakes(option) for option in self.puzzle.options))
        asked = discord.Embed(title=_("What is your best move?"), description=text, colour=GREY)
        # This fills the place of Next, where the second tap of a double tap lands.
        # Translators: a greyed-out button below a puzzle's moves.
        prompt = button(_("Choose above"), PuzzleControl.PRACTICE, enabled=False, row=_NEXT_ROW)
        return Screen(heading, [self._position(), asked], [*self._buttons(None), prompt])

    def verdict(self, heading: str, chosen: PuzzleOption, next_step: Item) -> Screen:
        """Build the screen that marks the chosen move, gives each move's win chance, and says why."""
        puzzle, right = self.puzzle, self.puzzle.is_right(chosen)
        note = _("Exact chances to win, with best play") if puzzle.exact else _("Estimated chances to win")
        values = (self._win_chance(option, chosen) for option in puzzle.options)
        told = discord.Embed(
            title=_("That's the best move!") if right else _("There was a better move"),
            description=stacked(*values, f"💡 {why(puzzle, chosen)}"),
            colour=GREEN if right else RED,
        ).set_footer(text=note)
        return Screen(heading, [self._position(), told], [*self._buttons(chosen), next_step])

    @property
    def _game(self) -> GameKind:
        return for_rules(self.games, self.puzzle.rules)

    def _position(self) -> discord.Embed:
        game, state, throw = self._game, self.puzzle.state, self.puzzle.throw
        embed = discord.Embed(description=self._situation(), colour=game.presenter.colour)
        embed.set_author(name=_("{game} to {target}", game=game.heading, target=state.target))
        unusual = (rule for rule in game.rules.house_rules if (rule.key in state.house) != rule.default)
        if terms := side_by_side(*(switch(rule.title, on=rule.key in state.house) for rule in unusual)):
            embed.set_footer(text=terms)
        if throw and game.presenter.corner_picture:
            picture = game.presenter.show_throw(throw, "", self.gallery.emojis).picture
            embed.set_thumbnail(url=self.gallery.urls.get(picture or game.presenter.mascot))
        return embed

    def _situation(self) -> str:
        """Describe the last throw or the points on offer, then the scores, with the player's own first."""
        puzzle, state = self.puzzle, self.puzzle.state
        if puzzle.throw:
            news = throw_heading(self._game, puzzle.throw, "", self.gallery)
        else:
            # Translators: the last player stayed, and these points can be taken over.
            news = _("💰 {points} on offer", points=max(option.stake for option in puzzle.options))
        # Translators: the two players of a puzzle, beside their scores.
        you, rival = pgettext("puzzle", "You"), pgettext("puzzle", "Rival")
        names = [
            you if seat == state.seat else self.names[seat] if self.names else rival
            for seat in range(len(state.scores))
        ]
        held = max(option.stake for option in puzzle.options) if puzzle.throw else 0
        lines = score_lines(state, names, held).splitlines()
        return stacked(f"### {news}", *lines[state.seat :], *lines[: state.seat])

    def _label(self, option: PuzzleOption) -> str:
        """Return a move's label, which names the dice kept only if that tells it from another move."""
        presenter, action = self._game.presenter, option.action
        label = presenter.label(self.puzzle.state, action)
        if sum(other.action.verb is action.verb for other in self.puzzle.options) == 1:
            return label
        # Translators: on a button, before "Roll 4" or "Stay +350". {faces} is a row of digits.
        return side_by_side(_("Keep {faces}", faces=presenter.name_throw(action.keep)), label)

    def _stakes(self, option: PuzzleOption) -> str:
        """Describe what a move banks or risks, without giving away its win chance."""
        label = f"**{self._label(option)}**"
        if not option.action.throws:
            score = self.puzzle.state.scores[self.puzzle.state.seat] + option.stake
            # Translators: beside a move that ends the turn, with the player's score after it.
            return side_by_side(label, _("Takes you to {score}", score=score))
        if option.stake:
            # Translators: under a move that throws. {chance} is such as "21%". It must fit one line of a phone.
            detail = _("{points} at stake · {chance} to bust", points=option.stake, chance=percent(option.risk))
        else:
            detail = _("A fresh start · {chance} to bust", chance=percent(option.risk))
        return stacked(label, detail)

    def _win_chance(self, option: PuzzleOption, chosen: PuzzleOption) -> str:
        """Format a move's win chance, marked if the move is right or was wrongly chosen."""
        puzzle = self.puzzle
        mark = "✅" if puzzle.is_right(option) else "❌" if option == chosen else "▫️"
        too_close = any(0 < puzzle.cost(other) < 0.001 for other in puzzle.options)
        chance = percentage(option.chance, 2 if too_close else 1)
        return f"{mark} **{chance}**\u2002{self._label(option)}"

    def _buttons(self, chosen: PuzzleOption | None) -> list[Item]:
        def style(option: PuzzleOption) -> discord.ButtonStyle:
            if chosen and self.puzzle.is_right(option):
                return discord.ButtonStyle.success
            return discord.ButtonStyle.danger if option == chosen else discord.ButtonStyle.secondary

        return [
            button(
                self._label(option),
                self.control,
                *self.arguments,
                index,
                style=style(option),
                enabled=chosen is None,
                row=index // _BUTTONS_IN_A_ROW,
            )
            for index, option in enumerate(self.puzzle.options)
        ]
