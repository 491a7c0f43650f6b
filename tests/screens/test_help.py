"""The pages behind `/help` and the rules, against Discord's limits."""

from itertools import product

from bot.tables.options import Options
from bot.ui.features.help.command_list import UNGROUPED, command_list, usable_commands
from bot.ui.features.help.privacy_note import privacy_note
from bot.ui.features.help.rules_card import details_page, house_rules_page
from tests.screens.contract import check
from tests.screens.scenes import GAMES, galleries, houses


def test_the_commands_and_the_privacy_note(language):
    commands = usable_commands(GAMES, direct=False)
    for group in {UNGROUPED, *(command.group.name for command in commands if command.group)}:
        check(command_list(commands, group))
    check(privacy_note("", "https://example.com/privacy"))


def test_the_further_pages_of_the_rules(game, language):
    for house, gallery in product(houses(game), galleries()):
        check(house_rules_page(game, Options(game.rules.default_target, house), timed=True))
        for page in game.presenter.details(house, gallery.emojis):
            check(details_page(game, page))
