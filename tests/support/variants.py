"""Every game in the catalog, under every combination of its house rules."""

from itertools import product

import pytest

from bot import catalog


def _variants():
    for rules in catalog.RULES.values():
        keys = [rule.key for rule in rules.house_rules]
        for switches in product((False, True), repeat=len(keys)):
            house = dict(zip(keys, switches, strict=True))
            yield pytest.param(rules, house, id="-".join([rules.key, *filter(house.get, keys)]))


every_variant = pytest.mark.parametrize(("rules", "house"), list(_variants()))


def short_target(rules):
    """A target that takes a few turns each."""
    return max(rules.targets[0], rules.default_target // 4)
