import copy

import discord
import pytest

from bot.ui.kit.components import Embed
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


@pytest.mark.parametrize(
    "use",
    [
        lambda embed: (embed.description, embed.colour, embed.footer.text, embed.title, embed.type, len(embed)),
        lambda embed: setattr(embed, "title", "Pigs"),
        lambda embed: setattr(embed, "colour", 7),
        lambda embed: embed.add_field(name="More", value="2"),
        lambda embed: embed.set_field_at(0, name="Less", value="0"),
        lambda embed: embed.remove_footer(),
        lambda embed: embed.clear_fields(),
        lambda embed: embed.to_dict().pop("description"),
        lambda embed: copy.deepcopy(embed).fields[0].name + embed.description,
    ],
)
def test_an_embed_can_be_read_and_changed_like_that_of_discord_py(use):
    field = {"name": "Scores", "value": "1", "inline": False}
    ours = Embed({"description": "Trotter", "color": 5, "fields": [field], "footer": {"text": "Unrated"}})
    theirs = discord.Embed(description="Trotter", colour=5).add_field(**field).set_footer(text="Unrated")
    assert use(ours) == use(theirs)
    assert ours.to_dict() == theirs.to_dict()


def test_an_empty_embed_is_like_that_of_discord_py():
    assert Embed({}).to_dict() == discord.Embed().to_dict()
