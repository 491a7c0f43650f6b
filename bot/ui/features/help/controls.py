"""Names the buttons of `/help` and of the rules.

Each comment lists the arguments in the custom id. Old messages keep their ids, so a released form must never change.
"""

from enum import StrEnum


class HelpControl(StrEnum):
    COMMANDS = "commands"
    COMMAND_GROUP = "command-group"  # selects a group of commands
    PRIVACY = "privacy"
    KIND_RULES = "kind-rules"  # kind
    RULES_DETAILS = "rules-details"  # kind, game or 0, page
    HOUSE_RULES = "house-rules"  # kind, game or 0
