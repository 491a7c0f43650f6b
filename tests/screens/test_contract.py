"""The contract's check finds each fault that it is there for."""

import discord
import pytest

from bot.ui.kit.screen import Screen, Upload, button, select
from bot.words import Message
from tests.screens.contract import faults, payload
from tests.screens.pseudo import speaking_pseudo


def with_field(name, value):
    return Screen(embeds=[discord.Embed().add_field(name=name, value=value)])


def with_menu(*values):
    return Screen(controls=[select("Pick", [discord.SelectOption(label="One", value=v) for v in values], "a", row=0)])


FAULTY = {
    "nothing": Screen(),
    "long content": Screen("a" * 2001),
    "long field": with_field("Name", "🐷" * 513),
    "empty field": with_field("Name", ""),
    "long embeds": Screen(embeds=[discord.Embed(description="a" * 3001)] * 2),
    "many embeds": Screen(embeds=[discord.Embed(title="Title")] * 11),
    "unfilled place": with_field("Name", "{name} wins"),
    "missing value": Screen("None wins"),
    "long label": Screen(controls=[button("a" * 81, "a")]),
    "long id": Screen(controls=[button("Go", "a" * 100)]),
    "same id": Screen(controls=[button("Go", "a"), button("Stop", "a")]),
    "empty menu": with_menu(),
    "same option": with_menu("a", "a"),
    "no alt text": Screen("Chart", uploads=[Upload("chart.png", b"", "")]),
}


@pytest.mark.parametrize("fault", FAULTY)
def test_a_fault_is_found(fault):
    assert len(list(faults(payload(FAULTY[fault])))) == 1


@pytest.mark.parametrize("text", ["Roll", "`odds` 5", "5 s", Message("Never gathered")])
def test_unmarked_text_is_found_in_the_pseudo_language(text):
    with speaking_pseudo():
        assert len(list(faults(payload(Screen(text))))) == 1
