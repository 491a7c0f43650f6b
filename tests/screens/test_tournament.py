"""A tournament's screens keep Discord's limits in every language, at every size and with awkward names."""

from dataclasses import replace
from functools import cache
from io import BytesIO

import pytest
from PIL import Image

from bot.tables.tournament import Decision, Stage
from bot.ui.features.tournament import answers, screens
from bot.ui.features.tournament.controls import TournamentControl as Button
from bot.ui.features.tournament.picture import draw_bracket
from bot.ui.kit.emojis import Gallery
from tests.screens.contract import check
from tests.screens.pseudo import PSEUDO, everyone_speaks_pseudo
from tests.screens.scenes import GAMES
from tests.screens.test_unmarked_text import english_in, sent
from tests.support.brackets import moments, scorepads, signed_up
from tests.support.knockout import Knockout

PIGS = GAMES["pigs"]
AWKWARD = ["<@>:" * 8, "*_~|" * 8, "Ж" * 32, "שלום" * 8, "Ann", "Ann"]


@cache
def awkward_moments(size):
    return list(moments(signed_up(size, AWKWARD, best_of=3)))


@pytest.mark.parametrize("size", [3, 13, 64])
def test_every_screen(language, size):
    tournament = signed_up(size, AWKWARD, best_of=3, invited=tuple(range(10**18, 10**18 + 200)), role_id=10**18)
    check(screens.sign_up_card(tournament, PIGS, Gallery(), inviting=True))
    check(screens.closed_card(replace(tournament, stage=Stage.CLOSED), PIGS))
    check(answers.rules(tournament, PIGS))
    first, *running, last = awkward_moments(size)
    for screen in scorepads(first, GAMES, Gallery()):
        check(screen)
    for moment in (first, running[len(running) // 2], running[-1].stopped()):
        check(screens.bracket_card(moment, PIGS, b"picture"))
        check(answers.live_matches(moment, dict.fromkeys(moment.undecided)))
    for user_id in range(5):
        check(answers.own_match(first, user_id))
        check(answers.own_match(last, user_id))
    for page in (0, 4, 5):
        check(answers.bracket_page(last, page))
    for decision in Decision:
        check(screens.match_result(last.with_match(3, decision=decision), 3))
    check(screens.podium(last, PIGS, Gallery(), None))


def test_withdraw_is_first_in_its_row_where_its_question_has_cancel():
    controls = screens.bracket_card(awkward_moments(3)[0], PIGS, None).controls
    [withdraw] = (control for control in controls if control.label == "Withdraw")
    assert next(control for control in controls if control.row == withdraw.row) is withdraw


def test_the_text_names_everyone_who_is_left_of_the_last_sixteen_and_its_pages_everyone():
    for moment in moments(signed_up(16)):
        if moment.live:
            text = screens.bracket_card(moment, PIGS, None).embeds[0].description
            assert all((entrant.name in text) == moment.is_in(entrant.user_id) for entrant in moment.entrants)
    full = next(moments(signed_up(64)))
    assert all(entrant.name in answers.bracket_page(full, 5).embeds[0].description for entrant in full.entrants)


@pytest.mark.parametrize(("size", "most_rounds", "width"), [(3, 4, 800), (64, 4, 800), (17, 6, 1790), (64, 6, 2186)])
def test_the_picture_follows_the_results(size, most_rounds, width):
    first, *_, last = awkward_moments(size)
    assert Image.open(BytesIO(picture := draw_bracket(last, most_rounds))).width == width
    assert picture != draw_bracket(first, most_rounds)


@pytest.mark.engines("sqlite")
async def test_the_real_bot_keeps_to_the_tournaments_language(night, monkeypatch):
    member, cup = night.member, Knockout(night)
    monkeypatch.setattr(night, "member", lambda _name: member("Ann"))
    for module in ("games", "tournaments"):  # each forgets a stored language that it does not know
        monkeypatch.setattr(f"bot.storage.{module}.languages", lambda: [PSEUDO])
    with everyone_speaks_pseudo():
        await cup.open(5, target=50)
        for control in (Button.RULES, Button.LEAVE, Button.START):
            await cup.press(night.ann, control)
        for control in (Button.MY_MATCH, Button.WATCH, Button.BRACKET):
            await cup.press(cup.entrants[0], control)
        await night.confirm(cup.entrants[0], await cup.press(cup.entrants[0], Button.LEAVE))
        await night.confirm(night.ann, await night.command(night.ann, "tournament remove", player=cup.entrants[1]))
        await night.command(night.ann, "tournament stop")
        await cup.settle()
        await cup.play_out()
    assert not (english := english_in(sent(night))), english
