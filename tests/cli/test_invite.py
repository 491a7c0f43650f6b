import discord
from yarl import URL

from tests.support.program import trotter
from tests.support.stand_in_discord import APPLICATION_ID, OPAQUE_TOKEN, TOKEN, stand_in_discord


async def test_the_links_ask_for_exactly_what_is_needed_and_take_no_network():
    invite = await trotter("invite", DISCORD_TOKEN=TOKEN)
    link = URL(invite.out.strip())
    assert (invite.status, str(link.with_query(None))) == (0, "https://discord.com/oauth2/authorize")
    assert (link.query["client_id"], link.query["scope"]) == (str(APPLICATION_ID), "bot applications.commands")
    assert discord.Permissions(int(link.query["permissions"])) == discord.Permissions(
        view_channel=True,
        send_messages=True,
        embed_links=True,
        attach_files=True,
        create_public_threads=True,
        send_messages_in_threads=True,
    )
    for_people = {"client_id": str(APPLICATION_ID), "scope": "applications.commands", "integration_type": "1"}
    assert URL(invite.err.split()[-1]) == link.with_query(for_people)


async def test_discord_is_asked_when_the_token_does_not_name_the_application():
    async with stand_in_discord() as stand_in:
        invite = await trotter("invite", discord=stand_in, DISCORD_TOKEN=OPAQUE_TOKEN)
    assert (invite.status, URL(invite.out.strip()).query["client_id"]) == (0, str(APPLICATION_ID))


async def test_without_a_token_it_says_where_to_get_one():
    invite = await trotter("invite")
    assert (invite.status, invite.out) == (1, "")
    assert "Reset Token" in invite.err
