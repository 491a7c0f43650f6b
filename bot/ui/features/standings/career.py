"""Draws `/stats`: one player's trophy shelf and statistics, and the list of feats."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import discord

from bot.services.feats import FEATS
from bot.storage.standings.boards import Career
from bot.storage.standings.trophies import Shelf
from bot.tables.players import Person
from bot.ui.features.standings.board_kind import BoardKind
from bot.ui.features.standings.career_lines import head_to_head
from bot.ui.features.standings.controls import StandingsControl
from bot.ui.kit.screen import GOLD, Item, Screen, button
from bot.ui.kit.text import bold, escape, fitted, stacked
from bot.words import _, ngettext

SEASONS_NAMED = 2  # on the shelf; earlier titles are counted


class Profile(NamedTuple):
    """All that `/stats` knows of a person."""

    person: Person
    careers: Sequence[tuple[BoardKind, Career]]  # on the boards that were asked for
    shelf: Shelf
    daily_streak: int  # their longest


def stats(profile: Profile, asker: Person) -> Screen:
    """Build a player's statistics, with their head-to-head against the asker.

    One game is shown in full, and several briefly, with a button for each. Beside those, parties and tournaments are
    only on the shelf.
    """
    person, careers = profile.person, profile.careers
    shown = [(kind, career) for kind, career in careers if kind.rated] or careers
    brief = len(shown) > 1
    embed = discord.Embed(description=stacked(*_shelf_lines(profile)) or None, colour=GOLD)
    for kind, career in shown:
        meetings = "" if person.user_id == asker.user_id else head_to_head(career.rivalry, person.name, asker.name)
        embed.add_field(
            name=kind.heading, value=stacked(*kind.career_lines(career, meetings, brief=brief)), inline=False
        )
    shortened = [kind for kind, _career in shown if brief and kind.rated]
    return Screen(_("**Stats** · {name}", name=escape(person.name)), [embed], list(_buttons(profile, shortened)))


def feats(name: str, shelf: Shelf) -> Screen:
    """Build the list of every feat: those that a person has earned, then those still to earn."""
    rule = _("Each is earned once in a server, in a game with no coach. A win by forfeit does not count.")
    embed = discord.Embed(colour=GOLD).set_footer(text=rule)
    if earned := [f"✨ {feat.title}" for feat in FEATS if feat.key in shelf.feats]:
        # Translators: this and the next head lists of feats.
        embed.add_field(name=_("Earned"), value=stacked(*earned), inline=False)
    if left := [f"▫️ {feat.title}" for feat in FEATS if feat.key not in shelf.feats]:
        embed.add_field(name=_("Still to earn"), value=stacked(*left), inline=False)
    return Screen(_("**Feats** · {name}", name=escape(name)), [embed])


def _shelf_lines(profile: Profile) -> Iterator[str]:
    yield _titles_line(profile)
    yield from (kind.trophy(career) for kind, career in reversed(profile.careers))
    if days := profile.daily_streak:
        yield ngettext("🔥 Longest daily streak: **{count}** day", "🔥 Longest daily streak: **{count}** days", days)


def _titles_line(profile: Profile) -> str:
    """Name the seasons in which the person won a title, the latest first, each with the icons of its games."""
    seasons = []
    for season, titles in groupby(profile.shelf.titles, attrgetter("season")):
        won = {title.kind for title in titles}
        if icons := "".join(kind.icon for kind, _career in profile.careers if kind.key in won):
            seasons.append(bold(_("Season {number}", number=season)) + f"\u00a0{icons}")
    # Translators: {seasons} is a list such as "Season 3 and Season 1".
    return _("🏆 Champion: {seasons}", seasons=fitted(seasons, most=SEASONS_NAMED)) if seasons else ""


def _buttons(profile: Profile, shortened: Sequence[BoardKind]) -> Iterator[Item]:
    user_id, earned = profile.person.user_id, sum(feat.key in profile.shelf.feats for feat in FEATS)
    # Translators: a button. A feat is something rare that a player has done, and they have {earned} of all {feats}.
    yield button(_("✨ Feats {earned}/{feats}", earned=earned, feats=len(FEATS)), StandingsControl.FEATS, user_id)
    for kind in shortened:
        # Translators: a button that opens all of a player's statistics for one game. {icon} stands for that game.
        yield button(_("{icon} More", icon=kind.icon), StandingsControl.CAREER, user_id, kind.key)
