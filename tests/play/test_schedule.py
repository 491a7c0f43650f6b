"""A server's home channel and its scheduled events, through the real bot."""

import asyncio

import discord
import pytest

from bot.storage.schedule import CARD_POST, PINGS_PER_CALL
from bot.tables.players import Person
from bot.tables.schedule import MOST_EVENTS, Stage
from bot.tables.table import Phase
from bot.tables.tournament import Stage as TournamentStage
from bot.ui.features.schedule import events
from bot.ui.features.schedule.cards import CardControl
from bot.ui.features.schedule.listing import ListControl
from bot.ui.features.settings import NO_ROLE
from bot.ui.features.tournament.controls import TournamentControl
from bot.ui.kit.ids import Control, custom_id
from bot.ui.scorepad.scheduled_party import NOBODY, TOO_FEW
from tests.support import simulator
from tests.support.calendar import Calendar
from tests.support.database_contents import all_rows


@pytest.fixture
async def role(night):
    role = night.guild.create_role("Players", mentionable=True)
    await night.env.settle()
    return role


@pytest.fixture
async def days(night, role):
    days = Calendar(night)
    await days.set_home(role=role)
    return days


async def deny(night, **permissions):
    simulator.deny_the_bot(night.env, night.channel, discord.Permissions(**permissions))
    await night.env.settle()


async def upcoming(night):
    return [occurrence for _event, occurrence in await night.services.store.schedule.events(night.guild.id)]


async def all_enter(night):
    [sign_up] = (seen for seen in night.messages() if seen.each(TournamentControl.JOIN))
    for person in night.people:
        await night.press(person, TournamentControl.JOIN, sign_up)


async def choose_first(night, control, listing):
    return await night.choose(night.ann, control, listing.select(control).options[0].value, listing)


async def test_a_party_gets_a_card_opens_pings_and_starts_itself(night, days, role):
    assert f"<t:{days.moment(2, '20:00'):.0f}:" in (await days.add(time="8pm", target=50)).content
    await days.go(1, "19:59")
    assert not night.messages()
    await days.go(1, "20:00")
    [card] = days.cards()
    for person in (night.bob, night.bob, night.cleo, night.ann):
        assert (await night.press(person, CardControl.IN, card)).private
    await night.press(night.ann, CardControl.OUT, card)
    await night.wait(2)
    assert set(days.latest(card).text.names(night.names)) == {"Bob", "Cleo"}

    await days.go(2, "19:55")
    assert [(sorted(people), roles) for people, roles in days.pings()] == [([night.bob.id, night.cleo.id], [role.id])]
    assert [seen.controls for seen in night.messages() if role.mention in seen.content] == [[]]  # the lobby is here
    assert (await night.press(night.ann, CardControl.IN, card)).buttons[0].url.endswith(str(night.channel.id))
    for control in (Control.JOIN, Control.LEAVE, Control.JOIN):
        await night.press(night.bob, control)
        await night.wait(3)
    await night.press(night.cleo, Control.JOIN)
    start = custom_id(Control.START, (await night.table()).id)
    assert night.answer(await simulator.send_click(night.bob, night.scorepad().stored, start)).refused
    assert (await night.command(night.bob, "pigs stop")).refused
    await night.wait(days.moment(2, "19:59:58") - days.now)
    assert (await night.table()).phase is Phase.LOBBY
    await night.wait(3)
    table = await night.table()
    assert (table.phase, table.options.target, await night.seated()) == (Phase.PLAYING, 50, ["Bob", "Cleo"])
    night.throws("jowler+jowler", "jowler+jowler", "dot+dot")
    await night.wait(60)
    assert (await night.last_table()).phase is Phase.FINISHED
    assert (await night.press(night.bob, Control.RECORD, final(night))).attachments
    assert (await night.press(night.ann, CardControl.IN, card)).refused
    assert f"<t:{days.moment(9, '20:00'):.0f}:" in (await days.listing()).text


def final(night):
    return next(seen for seen in night.messages() if seen.each(Control.REMATCH))


async def test_a_tournament_opens_and_starts_itself(night, days, role):
    await days.add("chickens", once=True, target=2000)
    await days.go(2, "19:55")
    [occurrence], tournaments = await upcoming(night), night.services.store.tournaments
    await all_enter(night)
    await days.go(2, "20:00")
    started = await tournaments.find(occurrence.id)
    assert (started.stage, started.options.target, days.pings()[0]) == (TournamentStage.RUNNING, 2000, ([], [role.id]))
    assert await upcoming(night) == []


async def test_a_tournament_that_finds_another_in_the_channel_says_so_and_is_no_miss(night, days):
    await days.add("pigs")
    await days.add("chickens", time="20:01")
    await days.go(2, "12:00")
    [second] = (card for card in days.cards() if "Chickens" in card.text)
    await days.go(2, "19:55")
    await all_enter(night)
    await night.wait(420)
    assert "in the way" in days.latest(second).text
    assert [event.misses for event, _next in await night.services.store.schedule.events(night.guild.id)] == [0, 0]


@pytest.mark.parametrize("crash", [False, True])
async def test_a_party_takes_one_thread_if_a_game_has_the_channel(night, days, crash, monkeypatch):
    await days.add()
    await days.go(2, "19:54")
    await night.command(night.ann, "pigs start")
    if crash:
        monkeypatch.setattr(night.services.sessions, "open", lambda *_: asyncio.sleep(1000))
        await days.go(2, "19:55")
        await days.down_until(2, "19:56")
    await days.go(2, "19:57")
    [thread] = night.channel.threads
    assert night.scorepad(thread).offers(Control.JOIN)
    assert [seen.buttons[0].url.endswith(str(thread.id)) for seen in night.messages() if seen.text.mentions] == [True]


async def test_a_crash_after_the_lobby_opened_opens_no_second_and_still_pings(night, days, role, monkeypatch):
    await days.add()
    monkeypatch.setattr(night.services.store.schedule, "opened", lambda *_: asyncio.sleep(1000))
    await days.go(2, "19:55")
    await days.down_until(2, "19:56")
    assert (len(night.live_scorepads()), night.channel.threads, days.pings()) == (1, [], [([], [role.id])])


async def test_steps_that_two_processes_both_take_happen_once(night, days):
    await days.add()
    [planned] = await upcoming(night)
    schedule = night.services.store.schedule
    await days.go(1, "20:00")
    [announced] = await upcoming(night)
    await simulator.as_the_bot(night.env, schedule.announce(planned, night.channel.id))

    async def twice():
        await asyncio.gather(*(events._finish(night.services, announced, Stage.NOBODY) for _ in range(2)))

    await simulator.as_the_bot(night.env, twice())
    [(event, coming)] = await schedule.events(night.guild.id)
    assert (event.misses, coming.starts_at, len(night.messages())) == (1, days.moment(9, "20:00"), 1)


async def test_too_few_get_a_kind_word_and_three_with_nobody_pause_it_until_it_is_resumed(night, days):
    await days.add(day="daily")
    for day in range(1, 7):
        await days.go(day, "19:55")
        lobby = night.scorepad()
        if day == 3:
            await night.press(night.bob, Control.JOIN)
        await days.go(day, "20:00")
        assert (TOO_FEW if day == 3 else NOBODY) in days.latest(lobby).text
    posts = len(night.messages())
    await days.go(7, "19:55")
    listing = await days.listing()
    assert ("Nobody came 3 times" in listing.text, len(night.messages())) == (True, posts)
    assert not (await choose_first(night, ListControl.RESUME, listing)).each(ListControl.RESUME)
    await night.wait(5)
    assert night.scorepad().live


@pytest.mark.parametrize(("back", "opens"), [("19:58", True), ("20:09", True), ("20:11", False)])
async def test_a_lobby_that_the_bot_slept_through_opens_only_within_ten_minutes(night, days, back, opens):
    await days.add()
    await days.go(2, "12:00")
    await days.down_until(2, back)
    assert (len(night.live_scorepads()), len(days.pings()), days.cards()) == (opens, opens, [])
    if opens:
        assert (await night.update()).deadline > days.now + 60


@pytest.mark.parametrize(("back", "phase"), [("20:05", Phase.PLAYING), ("20:11", Phase.CLOSED)])
async def test_a_start_that_the_bot_slept_through_happens_only_within_ten_minutes(night, days, back, phase):
    await days.add()
    await days.go(2, "19:55")
    for person in (night.bob, night.cleo):
        await night.press(person, Control.JOIN)
    await days.down_until(2, back)
    await night.wait(25)
    assert (await night.last_table()).phase is phase
    assert [each.starts_at for each in await upcoming(night)] == [days.moment(9, "20:00")]


async def test_a_lost_permission_pauses_it_says_why_and_ends_by_itself(night, days):
    await days.add(day="daily")
    await deny(night, embed_links=True)
    await days.go(1, "19:55")
    await days.go(1, "20:11")
    assert not days.sent()
    for screen in (await days.listing(), await night.command(night.ann, "settings show")):
        assert "Paused. I need **Embed Links**" in screen.text
    await deny(night)
    await days.go(2, "09:00")
    assert len(days.cards()) == 1


async def test_a_deleted_home_pauses_it_until_another_is_chosen(night, days):
    await days.add()
    night.env.backend.delete_channel(night.channel.id)
    night.channel = night.guild.create_text_channel("new")
    await days.go(1, "20:00")
    assert "channel is gone" in (await days.listing()).text
    await days.set_home()
    await days.go(1, "20:11")
    assert len(days.cards()) == 1


async def test_a_post_that_discord_refuses_is_told_to_organisers(night, days):
    night.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await days.add()
    await days.go(1, "20:00")
    assert "refused" in (await days.listing()).text
    await days.go(1, "20:06")
    assert len(days.cards()) == 1


async def test_a_home_is_refused_with_the_cure(night):
    days = Calendar(night)
    assert "/settings home" in (await days.add()).content
    assert "city" in (await days.set_home(timezone="Mars")).content
    assert "everyone" in (await days.set_home(role=night.guild.default_role)).content
    await deny(night, send_messages=True)
    assert "**Send Messages**" in (await days.set_home()).content
    assert await night.services.store.homes.find(night.guild.id) is None


async def test_a_bad_event_is_refused_with_the_cause(night, days):
    assert "08:00 or 20:00" in (await days.add(time="8")).content
    assert (await days.add(target=70)).text.shows(50, 100, 200)
    assert (await days.add("chickens", target=70)).text.shows(500, 100_000)
    await deny(night, create_public_threads=True)
    assert "Create Public Threads" in (await days.add("pigs")).content
    for hour in range(MOST_EVENTS):
        await days.add(time=f"{hour}h")
    assert "already" in (await days.add(time="1am")).content
    assert (await days.add()).text.shows(MOST_EVENTS)
    assert len(await upcoming(night)) == MOST_EVENTS


async def test_the_schedule_needs_manage_events_at_every_step(night, days):
    await days.add()
    listing = await days.listing()
    event_id = listing.select(ListControl.REMOVE).options[0].value
    assert "schedule add" not in night.bob.available_commands(night.channel)
    card = await night.command(night.bob, "help")
    confirm = custom_id(ListControl.CONFIRM_REMOVE, event_id)
    assert night.answer(await simulator.send_click(night.bob, card.stored, confirm)).refused
    planner = night.member("Dev", manage_events=True)
    assert (await night.command(planner, "schedule list")).each(ListControl.REMOVE)


@pytest.mark.parametrize("how", ["remove", "home-off"])
async def test_removing_an_event_calls_off_its_card_and_leaves_nothing(night, days, settings, how):
    await days.add()
    await days.go(1, "20:00")
    await night.press(night.bob, CardControl.IN, days.cards()[0])
    if how == "remove":
        await night.confirm(night.ann, await choose_first(night, ListControl.REMOVE, await days.listing()))
    else:
        assert (await night.confirm(night.ann, await night.command(night.ann, "settings home-off"))).text.shows(1)
    await days.go(2, "19:55")
    [card] = night.messages()
    rows = await all_rows(settings.database_url)
    assert ("called off" in card.text, card.controls) == (True, [])
    assert not any(rows[table] for table in ("events", "occurrences", "sign_ups", "posts"))


async def test_home_off_removes_no_more_events_than_it_asked_about(night, days):
    await days.add()
    question = await night.command(night.ann, "settings home-off")
    await days.add(day="monday")
    again = await night.confirm(night.ann, question)
    assert (question.text.shows(1), again.text.shows(2), len(await upcoming(night))) == (True, True, 2)
    await night.confirm(night.ann, again)
    assert (await upcoming(night), await night.services.store.homes.find(night.guild.id)) == ([], None)


async def test_home_off_asks_nothing_if_no_event_would_go(night, days):
    assert not (await night.command(night.ann, "settings home-off")).controls
    assert await night.services.store.homes.find(night.guild.id) is None


@pytest.mark.parametrize("old_home", ["kept", "deleted", "deleted and noticed"])
async def test_a_new_home_gets_the_card_with_who_is_coming(night, days, role, old_home):
    await days.add()
    await days.go(1, "20:00")
    await night.press(night.bob, CardControl.IN, days.cards()[0])
    await night.wait(5)
    old, night.channel = night.channel, night.guild.create_text_channel("new")
    if old_home != "kept":
        night.env.backend.delete_channel(old.id)
    if old_home == "deleted and noticed":
        [occurrence] = await upcoming(night)
        await simulator.as_the_bot(night.env, night.services.store.posts.refresh(CARD_POST, occurrence.id))
    await night.wait(5)
    await days.set_home()
    await night.wait(10)
    assert [card.text.names(night.names) for card in days.cards()] == [["Bob"]]
    assert old_home != "kept" or not night.messages(old)
    await days.go(2, "19:55")
    assert days.pings() == [([night.bob.id], [role.id])]


async def test_a_card_follows_who_is_taken_off_the_boards_and_put_back(night, days):
    await days.add()
    await days.go(1, "20:00")
    await night.press(night.bob, CardControl.IN, days.cards()[0])
    for command, names in (("standings remove", []), ("standings restore", ["Bob"])):
        await night.wait(5)
        await night.confirm(night.ann, await night.command(night.ann, command, player=night.bob))
        await night.wait(5)
        assert days.cards()[0].text.names(night.names) == names


async def test_a_deleted_role_is_told_and_the_event_goes_ahead(night, days, role):
    await days.add()
    night.env.backend.delete_role(night.guild.id, role.id)
    await days.go(2, "19:55")
    assert (days.pings(), night.scorepad().live) == ([], True)
    assert "can't ping" in (await days.listing()).text


async def test_a_home_whose_language_has_been_removed_speaks_english(night, days):
    await simulator.as_the_bot(night.env, night.services.store.homes.update(night.guild.id, language="xx"))
    await days.add()
    await days.solve(night.ann, "Ann")
    await days.go(2, "09:00")
    assert ("Coming" in days.cards()[0].text, "Good morning" in days.mornings()[0].text) == (True, True)


async def test_a_new_zone_moves_an_event_and_keeps_who_is_coming_and_the_other_options(night, days, role):
    await days.add()
    await days.go(1, "20:00")
    await night.press(night.bob, CardControl.IN, days.cards()[0])
    await days.set_home(timezone="london")
    await days.go(2, "19:55")
    assert f"<t:{days.moment(2, '21:00'):.0f}:" in days.cards()[0].text
    await days.go(2, "20:55")
    assert days.pings() == [([night.bob.id], [role.id])]


async def test_a_role_that_cannot_be_mentioned_is_told_and_can_be_dropped(night, days):
    await deny(night, mention_everyone=True)
    shown = await days.set_home(role=night.guild.create_role("Quiet"))
    assert "can't ping" in shown.text
    await days.add()
    await days.go(2, "19:55")
    assert (days.pings(), night.scorepad().live) == ([], True)
    assert (
        "can't ping"
        not in (await night.press(night.ann, NO_ROLE, await night.command(night.ann, "settings show"))).text
    )


async def test_whoever_is_forgotten_or_off_the_boards_is_left_out(night, days, role):
    await days.add()
    await days.go(1, "20:00")
    await night.confirm(night.ann, await night.command(night.ann, "standings remove", player=night.cleo))
    for person in night.people:
        await night.press(person, CardControl.IN, days.cards()[0])
    await night.confirm(night.bob, await night.command(night.bob, "forget-me"))
    await night.wait(5)
    assert days.cards()[0].text.names(night.names) == ["Ann"]
    await days.go(2, "19:55")
    assert days.pings() == [([night.ann.id], [role.id])]


async def test_a_full_card_pings_each_once(night, days, role):
    await days.add()
    await days.go(1, "20:00")
    [occurrence], crowd = await upcoming(night), range(10**18, 10**18 + 100)

    async def fill():
        for user_id in crowd:
            await night.services.store.schedule.sign_up(occurrence, Person(user_id, "@everyone"), 0, 100)

    await simulator.as_the_bot(night.env, fill())
    assert (await night.press(night.bob, CardControl.IN, days.cards()[0])).text.shows(100)
    await days.go(2, "19:55")
    assert sorted(days.pings()) == [(list(crowd[:PINGS_PER_CALL]), [role.id]), (list(crowd[PINGS_PER_CALL:]), [])]


async def test_a_zone_is_suggested_by_its_city(night):
    found = await night.ann.autocomplete(night.channel, "settings home", "timezone", "new y")
    assert found == [{"name": "America/New York", "value": "America/New_York"}]


async def test_a_server_that_removed_the_bot_gets_nothing_and_is_erased(night, days, settings):
    await days.add(day="daily")
    await days.go(1, "09:00")
    await night.press(night.bob, CardControl.IN, days.cards()[0])
    await night.wait(5)
    requests = len(days.sent())
    night.env.backend.remove_guild(night.guild.id)
    await night.env.settle()
    for day, at, month in ((1, "19:55", 1), (2, "09:00", 1), (2, "09:00", 2)):
        await days.go(day, at, month)
    rows = await all_rows(settings.database_url)
    assert len(days.sent()) == requests
    assert str(night.guild.id) not in repr(rows)
