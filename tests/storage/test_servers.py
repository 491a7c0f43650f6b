from bot.storage.shards import Shards
from tests.support.stored_games import ANN, GUILD, NOW, OTHER_GUILD


async def test_settings_change_one_by_one_and_keep_their_types(store):
    await store.servers.set_preferences(GUILD, {"pings": False, "pigs.target": 50})
    await store.servers.set_preferences(GUILD, {"pigs.target": 200})
    values = (await store.servers.preferences(GUILD)).values
    assert values == {"pings": False, "pigs.target": 200}
    assert values["pings"] is False
    assert (await store.servers.preferences(OTHER_GUILD)).values == {}


async def test_a_removal_is_noted_and_undone_for_servers_that_have_data(store, scribe):
    await scribe.lobby(ANN)
    await store.servers.set_preferences(OTHER_GUILD, {"threads": True})
    await store.servers.set_removed([GUILD, OTHER_GUILD, 3], NOW)
    await store.servers.set_removed([OTHER_GUILD], None)
    assert await store.servers.removals(Shards([0], 1)) == {GUILD: NOW, OTHER_GUILD: None}
