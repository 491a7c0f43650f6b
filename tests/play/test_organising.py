"""Seasons and taking people off the boards, through the commands."""

from bot.ui.features.standings.controls import StandingsControl
from bot.ui.kit.ids import Control
from tests.support.simulator import send_click


async def listed(night, **options):
    return (await night.command(night.cleo, "leaderboard", **options)).text.names(night.names)


async def test_an_organiser_takes_a_person_off_the_boards_and_puts_them_back(night):
    await night.quick_win(night.bob, night.cleo)
    assert (await night.command(night.ann, "standings remove")).refused
    for nothing_to_undo in ({}, {"player": night.bob}):
        assert not (await night.command(night.ann, "standings restore", **nothing_to_undo)).controls
    await night.press(night.ann, Control.CANCEL, await night.command(night.ann, "standings remove", player=night.bob))
    question = await night.command(night.ann, "standings remove", player=night.bob)
    assert (question.private, await listed(night)) == (True, ["Bob", "Cleo"])
    await night.confirm(night.ann, question)
    assert await listed(night) == ["Cleo"]
    assert (await night.command(night.ann, "history")).text.names(night.names) == ["Bob", "Cleo"]
    night.guild.remove_member(night.bob)
    menu = await night.command(night.ann, "standings restore")
    [bob] = menu.select(StandingsControl.RELIST).options
    question = await night.choose(night.ann, StandingsControl.RELIST, bob.value, menu)
    assert (bob.label, await listed(night)) == ("Bob", ["Cleo"])
    await night.confirm(night.ann, question)
    assert await listed(night) == ["Bob", "Cleo"]


async def test_a_new_season_announces_its_champions_once_and_the_old_one_can_be_viewed(night):
    assert not (await night.command(night.ann, "standings new-season")).controls
    await night.quick_win(night.bob, night.cleo)
    question, repeated = [await night.command(night.ann, "standings new-season") for _ in range(2)]
    await night.confirm(night.ann, question)
    news = night.messages()[-1]
    assert (news.private, news.text.names(night.names), news.text.about("Bob").shows(1508)) == (False, ["Bob"], True)
    assert (news.text.mentions, await listed(night)) == ([night.bob.mention], [])
    await night.quick_win(night.ann, night.cleo)
    assert (await night.confirm(night.ann, repeated)).refused
    board = await night.command(night.cleo, "leaderboard")
    assert (board.text.names(night.names), board.text.about("Cleo").shows(1492)) == (["Ann", "Cleo"], True)
    old = await night.choose(night.cleo, StandingsControl.SEASONS, "1", board)
    assert (old.id, old.text) == (board.id, (await night.command(night.cleo, "leaderboard", season=1)).text)
    assert old.text.names(night.names) == ["Bob", "Cleo"]
    assert await listed(night, period="all", sort="rating") == ["Ann", "Cleo", "Bob"]
    for impossible in ({"season": 3}, {"season": 1, "period": "week"}):
        assert (await night.command(night.cleo, "leaderboard", **impossible)).refused


async def test_those_who_are_level_share_a_title_and_someone_off_the_boards_has_none(night):
    dev, eve = night.member("Dev"), night.member("Eve")
    for winner, loser in [(night.bob, night.cleo), (dev, eve), (night.ann, night.member("Flo"))]:
        await night.quick_win(winner, loser)
    await night.confirm(night.ann, await night.command(night.ann, "standings remove", player=night.ann))
    await night.confirm(night.ann, await night.command(night.ann, "standings new-season"))
    assert night.messages()[-1].text.names(night.names) == ["Bob", "Dev"]


async def test_every_step_needs_manage_server(night):
    await night.quick_win(night.ann, night.bob)
    await night.confirm(night.ann, await night.command(night.ann, "standings remove", player=night.bob))
    assert "standings remove" not in night.bob.available_commands(night.channel)
    [group] = [command for command in await night.env.bot.tree.fetch_commands() if command.name == "standings"]
    night.guild.set_command_permissions(group, {night.bob: True})
    for command, options in {"remove": {"player": night.ann}, "restore": {}, "new-season": {}}.items():
        answer = await night.command(night.bob, f"standings {command}", **options)
        assert (answer.refused, answer.controls) == (True, [])
    shown = await night.command(night.bob, "leaderboard")
    for pressed in ("confirm-season:1", f"confirm-unlist:{night.ann.id}", f"confirm-relist:{night.bob.id}"):
        assert night.answer(await send_click(night.bob, shown.stored, f"t1:{pressed}")).refused
    assert await listed(night) == ["Ann"]
