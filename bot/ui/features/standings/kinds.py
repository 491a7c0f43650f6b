"""Lists the kinds of board: a rated one for each game, and one for party wins."""

from collections.abc import Sequence
from contextlib import suppress

import discord

from bot.games.party import PARTY
from bot.storage.standings.boards import Career
from bot.storage.standings.ranking import Sort
from bot.tables.refusals import Refusal
from bot.ui.features.standings.board_kind import BoardKind
from bot.ui.features.standings.board_lines import ACCURACY, BEST_TURN, GAIN, PARTY_WINS, RATING, WINS, Column
from bot.ui.features.standings.career import party_lines, personal_records, rating_lines, win_lines
from bot.ui.kit.text import side_by_side, stacked
from bot.ui.presenters.game_kind import GameKinds
from bot.words import _


class RatedBoard(BoardKind):
    """Ranks the players of a turn-based game, by rating unless another sort is asked for."""

    sorts = (Sort.RATING, Sort.WINS, Sort.BEST_TURN, Sort.ACCURACY)
    champion_sorts = (Sort.RATING, Sort.WINS)
    listed_when_empty = True
    listed_in_odds = True

    def columns(self, sort: Sort, *, with_gain: bool) -> Sequence[Column]:
        return {
            Sort.RATING: (RATING, GAIN, WINS) if with_gain else (RATING, WINS),
            Sort.WINS: (WINS, RATING),
            Sort.BEST_TURN: (BEST_TURN, WINS),
            Sort.ACCURACY: (ACCURACY, WINS),
        }[sort]

    def tell_win(self, winner: str) -> str:
        return _("{winner} won", winner=winner)

    def career_embed(self, career: Career, head_to_head: str) -> discord.Embed:
        text = stacked(*rating_lines(career), *win_lines(career), head_to_head)
        embed = discord.Embed(title=self.heading, description=text, colour=self.colour)
        return embed.set_footer(text=side_by_side(*personal_records(self.game, career)))


class PartyBoard(BoardKind):
    """Ranks party players by wins. A party has no rating, accuracy or head-to-head."""

    sorts = (Sort.WINS, Sort.BEST_TURN)
    champion_sorts = (Sort.WINS,)
    listed_when_empty = False
    listed_in_odds = False

    def columns(self, sort: Sort, *, with_gain: bool) -> Sequence[Column]:
        return (BEST_TURN, PARTY_WINS) if sort is Sort.BEST_TURN else (PARTY_WINS,)

    def tell_win(self, winner: str) -> str:
        return _("{winner} won a party", winner=winner)

    def career_embed(self, career: Career, head_to_head: str) -> discord.Embed:
        return discord.Embed(title=self.heading, description=stacked(*party_lines(career)), colour=self.colour)


def board_kinds(games: GameKinds, key: str = "") -> list[BoardKind]:
    """Return every kind of board, or only the one with this key. Raise Refusal if the key is unknown."""
    every: list[BoardKind] = [RatedBoard(game, f"/{game.key} start") for game in games.values()]
    with suppress(KeyError):  # a catalog need not have parties
        every.append(PartyBoard(games[PARTY], "/pigs party"))
    if chosen := [kind for kind in every if key in ("", kind.key)]:
        return chosen
    raise Refusal(_("I don't know that game."))
