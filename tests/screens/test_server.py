"""The screens that belong to no table: help, rules and settings."""

from itertools import product

from bot.tables.options import TIMERS, Options
from bot.tables.preferences import PINGS, THREADS, Preferences
from bot.ui.features.help.overview import help_screen
from bot.ui.features.help.rules_card import rules_card
from bot.ui.features.settings import settings_screen
from tests.screens.contract import check
from tests.screens.scenes import GAMES, galleries, houses


def test_help(language):
    check(help_screen(GAMES))
    check(help_screen(GAMES, direct=True))


def test_the_rules(game, language):
    for house, gallery, timer in product(houses(game), galleries(), (TIMERS[0], TIMERS[-1] - 1)):
        check(rules_card(game, Options(game.rules.targets[-1], house, timer), gallery))


def test_the_settings(language):
    check(settings_screen(GAMES, Preferences({}), changed=False))
    check(settings_screen(GAMES, Preferences({PINGS: False, THREADS: True}), changed=True))
