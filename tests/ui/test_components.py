import discord

from bot.ui.kit.screen import Screen, button, select


async def test_controls_can_be_read_and_changed_like_those_of_discord_py():
    roll = button("Roll", "roll", 7, 2, style=discord.ButtonStyle.primary, enabled=False, row=1)
    keeps = select("Keep", [discord.SelectOption(label="1 5", value="15", default=True)], "keep", 7, row=0)
    assert isinstance(roll, discord.ui.Button)
    assert (roll.label, roll.custom_id, roll.style.name, roll.disabled) == ("Roll", "t1:roll:7:2", "primary", True)
    assert isinstance(keeps, discord.ui.Select)
    assert (keeps.placeholder, keeps.disabled, keeps.options[0].default) == ("Keep", False, True)
    roll.label, keeps.disabled = "Throw", True
    menu, buttons = (row["components"][0] for row in Screen(controls=[roll, keeps]).as_json()["components"])
    assert (menu["disabled"], buttons["label"]) == (True, "Throw")


async def test_controls_with_no_row_are_placed_as_discord_py_would():
    screen = Screen(controls=[discord.ui.Button(label=str(number)) for number in range(6)])
    assert [len(row["components"]) for row in screen.as_json()["components"]] == [5, 1]
