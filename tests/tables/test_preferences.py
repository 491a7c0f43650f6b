import pytest

from bot.catalog import RULES
from bot.tables.formats import format_of
from bot.tables.options import BadOption, Options
from bot.tables.preferences import Preferences
from tests.support.variants import every_variant

PIGS, CHICKENS = RULES["pigs"], RULES["chickens"]
STANDARD = Preferences({})


def test_a_new_server_has_pings_no_threads_and_the_standard_games():
    assert (STANDARD.pings, STANDARD.threads) == (True, False)
    assert STANDARD.options(PIGS) == Options(100, frozenset({"piggyback"}), timer=90, coach=False)
    assert STANDARD.options(CHICKENS) == Options(10_000, frozenset(), timer=90, coach=False)


def test_pings_and_threads_can_be_switched():
    server = Preferences({"pings": False, "threads": True})
    assert (server.pings, server.threads) == (False, True)


def test_a_servers_defaults_apply_to_their_own_game_alone():
    server = Preferences({"pigs.target": 50, "pigs.timer": 30, "pigs.piggyback": False})
    assert server.options(PIGS) == Options(50, frozenset(), timer=30)
    assert server.options(CHICKENS) == STANDARD.options(CHICKENS)


def test_what_the_starter_chooses_wins_even_when_it_is_off():
    server = Preferences({"chickens.target": 5000, "chickens.hot_dice": True, "chickens.final_round": True})
    assert server.options(CHICKENS, {"hot_dice": False, "timer": 15}) == Options(5000, frozenset({"final_round"}), 15)


@pytest.mark.parametrize("chosen", [{"target": 500, "timer": 15}, {"target": 100_000, "timer": 86_400}])
def test_the_ends_of_each_range_are_allowed(chosen):
    assert chosen.items() <= STANDARD.options(CHICKENS, chosen).written_out(CHICKENS).items()


@pytest.mark.parametrize(
    ("rules", "option", "value"),
    [
        (PIGS, "target", 75), (PIGS, "target", 100.0), (CHICKENS, "target", 499), (CHICKENS, "target", 100_001),
        (PIGS, "timer", 14), (PIGS, "timer", 86_401), (PIGS, "timer", "90"), (PIGS, "coach", None),
        (CHICKENS, "hot_dice", "yes"),
    ],
)  # fmt: skip
def test_a_bad_option_is_refused_by_name(rules, option, value):
    with pytest.raises(BadOption) as raised:
        STANDARD.options(rules, {option: value})
    assert raised.value.option == option


def test_a_setting_that_is_no_longer_on_offer_gives_way_to_the_standard_and_the_others_hold():
    server = Preferences({"pigs.target": 75, "pigs.wings": True, "pigs.timer": 30, "pigs.piggyback": False})
    assert server.options(PIGS) == Options(100, frozenset(), timer=30)


@every_variant
def test_options_are_written_out_in_full_and_read_back(rules, house):
    options = STANDARD.options(rules, house | {"coach": True})
    assert options.written_out(rules) == {"target": rules.default_target, "timer": 90, "coach": True, **house}
    assert Options.read(rules, options.written_out(rules), format_of(rules).timers) == options
