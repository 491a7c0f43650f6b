"""Checks whether the application's settings in Discord's developer portal let people add it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import discord

from bot.ui.kit.permissions import IN_A_CHANNEL, TO_OPEN_A_THREAD


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "warn", "FAIL"]
    subject: str
    text: str


def user_install_link(application_id: int) -> str:
    """Return the link that adds the commands to a person's own account, for DMs and servers without the bot."""
    return discord.utils.oauth_url(application_id, scopes=["applications.commands"]) + "&integration_type=1"


def check_installation(application: discord.AppInfo) -> Iterator[Finding]:
    portal = f"https://discord.com/developers/applications/{application.id}"
    problems = list(_obstacles_for_servers(application, portal))
    yield from problems or [Finding("ok", "server install", "nothing keeps a server from adding the bot")]
    if application.user_integration_config:
        yield Finding("ok", "user install", "people can add the games to their own accounts")
    else:
        advice = f"off. To let friends play in their DMs too, tick User Install at {portal}/installation and restart."
        yield Finding("note", "user install", advice)


def check_privacy_policy(application: discord.AppInfo) -> Finding:
    if application.privacy_policy_url:
        return Finding("ok", "privacy policy", f"/help links to {application.privacy_policy_url}")
    cure = (
        "Publish docs/privacy.md with a way to reach you, and enter its address as the Privacy Policy URL at "
        f"https://discord.com/developers/applications/{application.id}/information"
    )
    return Finding("warn", "privacy policy", f"the application has none, and Discord's terms ask for one. {cure}")


def _obstacles_for_servers(application: discord.AppInfo, portal: str) -> Iterator[Finding]:
    if application.bot_require_code_grant:
        cure = f"Switch off Requires OAuth2 Code Grant at {portal}/bot"
        yield Finding("FAIL", "server install", f"no invite link can add the bot. {cure}")
    for_servers = application.guild_integration_config
    if application.user_integration_config and not for_servers:
        yield Finding(
            "FAIL", "server install", f"no server can add the bot. Tick Guild Install at {portal}/installation"
        )
        return
    link = (for_servers and for_servers.oauth2_install_params) or application.install_params
    if link is None or application.custom_install_url:
        return
    needed = IN_A_CHANNEL | TO_OPEN_A_THREAD
    lacking = [] if "bot" in link.scopes else ["the scope bot"]
    if not link.permissions.administrator:
        lacking += [str(name) for flag, name in needed.items() if not getattr(link.permissions, flag)]
    if lacking:
        cure = f"Add that under Guild Install at {portal}/installation, or use only the link that `invite` prints."
        yield Finding("warn", "server install", f"the Add App button's install link lacks {', '.join(lacking)}. {cure}")
