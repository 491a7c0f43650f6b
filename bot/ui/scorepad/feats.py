"""Words the feats that a game earned, for its final scorepad."""

from collections.abc import Collection

from bot.services.feats import FEATS
from bot.tables.table import Table
from bot.ui.kit.text import fitted, stacked
from bot.ui.scorepad.story import who_at
from bot.words import _

MOST_LINES = 3  # so that the final scorepad still fits a phone


def feat_lines(table: Table, earned: Collection[tuple[int, str]]) -> str:
    """Return a line for each feat, given as a user id and a key. If there are too many, the last counts the rest."""
    lines = [
        # Translators: {feat} is such as "A win after an Oinker".
        _("✨ {who}: {feat}", who=who_at(table, seat), feat=feat.title)
        for feat in FEATS
        for seat, player in enumerate(table.seated)
        if (player.user_id, feat.key) in earned
    ]
    return fitted(lines, most=MOST_LINES, join=_with_the_rest_counted) if lines else ""


def _with_the_rest_counted(lines: list[str]) -> str:
    return " · ".join([stacked(*lines[:MOST_LINES]), *lines[MOST_LINES:]])
