"""Who is answered in which language."""

import discord
import pytest

from bot.ui.kit.ids import Control
from bot.words import ENGLISH, languages, nearest_language, speaking
from tests.support.simulator import rewriting_interactions

pytestmark = pytest.mark.engines("sqlite")

LOCALES = {nearest_language(locale.value): locale.value for locale in discord.Locale} | {ENGLISH: "en-GB"}


@pytest.fixture
def locales():
    """By person. The rest have English."""
    chosen = {}
    with rewriting_interactions(lambda p: p.update(locale=chosen.get(int(p["member"]["user"]["id"]), "en-US"))):
        yield chosen


def title(night, language, game="pigs"):
    with speaking(language):
        return str(night.services.games[game].presenter.title)


@pytest.mark.parametrize(
    ("locale", "language"),
    [("es-ES", "es"), ("es-419", "es"), ("pt-BR", "pt_BR"), ("fr", "fr"), ("de", "de"), ("ru", "ru"), ("ja", "en")],
)
def test_each_locale_has_its_nearest_language(locale, language):
    assert nearest_language(locale) == language


@pytest.mark.parametrize("language", [language for language in languages() if language != ENGLISH])
async def test_both_games_are_played_through_in_the_language_of_whoever_opened_them(night, locales, language):
    locales[night.ann.id] = LOCALES[language]
    for game, target in [("pigs", 50), ("chickens", 1000)]:
        await night.begin(game, target=target)
        await night.restart()
        await night.wait(31)
        assert title(night, language, game) in night.scorepad().text
        assert title(night, language, game) in (await night.finish()).text


async def test_a_private_answer_follows_the_person_and_a_shared_one_the_servers_setting(night, locales):
    locales |= {night.ann.id: "de", night.bob.id: "fr"}
    await night.command(night.ann, "settings server", language="ru")
    assert title(night, "ru") in (await night.command(night.bob, "pigs start")).text
    assert title(night, "de") in (await night.press(night.ann, Control.RULES)).text
    assert title(night, "ru") in (await night.command(night.ann, "leaderboard", game="pigs")).text
    refusals = {(await night.press(person, Control.START)).text for person in (night.ann, night.cleo)}
    assert len(refusals) == 2

    await night.command(night.ann, "settings server", language="auto")
    assert title(night, "fr") in (await night.command(night.bob, "leaderboard", game="pigs")).text


@pytest.mark.translated_commands
async def test_commands_are_described_in_every_language_within_discords_limits(night):
    def parts(command):
        yield command
        for part in (*command.get("options", ()), *command.get("choices", ())):
            yield from parts(part)

    [registration] = (request.json for request in night.env.http_requests if request.method == "PUT")
    foreign = {locale for language, locale in LOCALES.items() if language != ENGLISH}
    assert len(foreign) == len(languages()) - 1
    for part in (part for command in registration for part in parts(command)):
        described = bool(part.get("description"))
        texts = part["description_localizations" if described else "name_localizations"]
        assert foreign <= texts.keys(), part
        assert max(map(len, texts.values())) <= (100 if described or "value" in part else 32), texts
