import pickle
from types import SimpleNamespace

import pytest

from bot import words
from bot.games.chickens import keeps, rolls
from bot.games.pigs import PIGGYBACK_RULE, Pigs
from bot.games.rules import Event, Happened
from bot.tables.options import Options
from bot.ui.features.help.rules_card import rules_card
from bot.ui.kit import text
from bot.ui.kit.emojis import Gallery
from bot.ui.presenters.chickens import ChickensPresenter
from bot.ui.presenters.game_kind import GameKind
from bot.ui.presenters.pigs import PigsPresenter


@pytest.mark.parametrize(
    ("write", "arguments", "english", "german"),
    [
        (words.number, [12_500], "12,500", "12.500"),
        (words.percentage, [0.1234, 1], "12.3%", "12,3\u00a0%"),
        (words.listed, ["abc"], "a, b and c", "a, b und c"),
        (text.percent, [0.001], "<1%", "<1\u00a0%"),
        (text.signed, [-1234.56, 1], "−1,234.6", "−1.234,6"),
    ],
)
def test_formats_follow_the_language_whatever_was_written_before(write, arguments, english, german):
    before = write(*arguments)
    with words.speaking("de"):
        assert write(*arguments) == german
    assert before == write(*arguments) == english


def test_a_house_rule_is_still_marked_in_a_worker_process():
    title = pickle.loads(pickle.dumps(PIGGYBACK_RULE)).title
    assert (type(title), title) == (words.Message, PIGGYBACK_RULE.title)


def test_every_keep_can_be_told():
    for keep in {keep for roll in rolls(7) for keep in keeps(roll)}:
        told = ChickensPresenter().tell_score(Event(Happened.SCORED, 0, outcome=keep), keep, "Ann")
        assert set(keep) <= set(told.rpartition("**")[2])


def test_a_game_with_no_house_rules_has_no_empty_field():
    game = GameKind(SimpleNamespace(key=Pigs.key, house_rules=()), None, PigsPresenter())
    [embed] = rules_card(game, Options(100, frozenset()), Gallery()).embeds
    assert embed.fields
    assert all(field.value for field in embed.fields)
