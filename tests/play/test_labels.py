"""The one test of wording: programs that drive the bot from outside find these buttons by their English labels."""

import pytest

from bot.ui.kit.ids import Control

pytestmark = pytest.mark.engines("sqlite")

LABELS = {
    Control.JOIN: "Join",
    Control.LEAVE: "Leave",
    Control.ADD: "Add computer",
    Control.START: "Start",
    Control.ROLL: "Roll",
    Control.STAY: "Stay",
    Control.CONTINUE: "Continue",
    Control.REMATCH: "Rematch",
    Control.REVIEW: "Review",
    Control.CONFIRM_LEAVE: "Confirm",
    Control.CONFIRM_STOP: "Confirm",
}


async def test_each_button_begins_with_its_english_label(night):
    screens = [await night.command(night.ann, "chickens start"), await night.press(night.bob, Control.JOIN)]
    night.throws("1234445")
    screens += [await night.press(night.ann, control) for control in (Control.START, Control.ROLL, Control.STAY)]
    screens += [await night.command(night.ann, f"chickens {verb}") for verb in ("stop", "leave")]
    await night.confirm(night.ann, screens[-1])
    screens.append(await night.quick_win(night.ann, night.bob))
    await night.begin()
    screens += [night.scorepad(), await night.press(night.ann, Control.ROLL)]
    for control, label in LABELS.items():
        beginnings = {button.label[: len(label)] for screen in screens for button in screen.each(control)}
        assert beginnings == {label}
