"""Pigs as a later release might change it."""

from dataclasses import replace

from bot import catalog
from bot.games.pigs import Pigs
from bot.games.rules import HouseRule
from bot.games.versions import Versioned
from bot.strategy.pigs import PigsStrategy
from bot.ui.presenters.pigs import PigsPresenter

HEAD_START = HouseRule("head_start", "Head start", "Everyone starts on 10", "Everyone starts on 0", True)


class PigsWithAHouseRule(Pigs):
    house_rules = (*Pigs.house_rules, HEAD_START)

    def start(self, target, house, seats, first):
        return replace(super().start(target, house, seats, first), scores=(10 * (HEAD_START.key in house),) * seats)


class SecondPigs(Pigs):
    version = 2
    default_target, targets, house_rules = 200, (200,), ()

    def start(self, target, house, seats, first):
        return replace(super().start(target, house, seats, first), scores=(20,) * seats)


class SecondStrategy(PigsStrategy):
    rules = SecondPigs()


def catalog_with(rules):
    return Versioned({**catalog.RULES.by_version, (rules.key, rules.version): rules}, catalog.RULES.variants)


def add_second_version(monkeypatch):
    monkeypatch.setattr(catalog, "_CATALOG", ((SecondPigs(), SecondStrategy, PigsPresenter()), *catalog._CATALOG))
    monkeypatch.setattr(catalog, "RULES", catalog_with(SecondPigs()))
