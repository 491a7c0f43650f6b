"""Presenters that other programs wrote against the first release are still drawn."""

from copy import copy
from importlib import import_module

import pytest

from bot.games.rules import ROLL, Happened
from bot.tables.update import Update
from bot.ui.scorepad.drawing import scorepad
from tests.screens.contract import check, payload
from tests.screens.scenes import GAMES, galleries, stages

Game = import_module("bot.ui.game").Game
Presenter = import_module("bot.ui.presenters.protocol").Presenter
NEWER = {"show_throw", "name_throw", "worth", "tell_score", "tell_bust", "smaller_keep", "choice", "tell_played"}

pytestmark = pytest.mark.parametrize("key", ["pigs", "chickens"])


def with_old_methods_only(presenter, *bases):
    names = (name for name in set(dir(presenter)) - NEWER if not name.startswith("_"))
    return type("Theirs", bases, {name: getattr(presenter, name) for name in names})()


def busts(key):
    return [table for table in stages(key) if table.live and any(e.kind is Happened.BUSTED for e in table.headline)]


def drawn(theirs, table):
    return scorepad({theirs.key: theirs}, galleries()[0], Update(table, None, None, False, {}))


def test_every_scorepad_is_drawn_with_the_old_methods_alone(key):
    game = GAMES[key]
    theirs = Game(game.rules, game.strategy, with_old_methods_only(game.presenter))
    for table in stages(key):
        check(drawn(theirs, table))
    state = game.rules.start(game.rules.default_target, frozenset(), 2, 0)
    assert copy(theirs.presenter).choice(state, ROLL) == game.presenter.choice(state, ROLL)
    assert isinstance(game, Game)
    assert issubclass(type(game), Game)


@pytest.mark.parametrize("bases", [(), (Presenter,)])
def test_however_the_game_is_put_together(key, bases):
    game, table = GAMES[key], busts(key)[0]
    old = with_old_methods_only(game.presenter, *bases)
    for theirs in (Game(*game[:2], old), Game._make((*game[:2], old)), game._replace(presenter=old)):
        assert drawn(theirs, table).embeds[0].description == drawn(game, table).embeds[0].description


def test_a_subclass_may_override_an_old_method_and_need_not_be_hashable(key):
    game = GAMES[key]

    class Theirs(type(game.presenter)):
        __hash__ = None

        def bust(self, event):
            return f"{super().bust(event)}, alas"

    assert ", alas" in str(payload(drawn(Game(game.rules, game.strategy, Theirs()), busts(key)[0])))
