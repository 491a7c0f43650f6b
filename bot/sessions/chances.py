"""Works out the win chances that a scorepad shows."""

import logging
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from bot.games.rules import State
from bot.games.versions import for_rules
from bot.runtime.background import Background
from bot.strategy.base import SolvedStrategy
from bot.strategy.protocol import Strategy
from bot.strategy.turn_cache import AT_ONCE
from bot.tables.results import Update
from bot.tables.table import Table

log = logging.getLogger(__name__)

PAUSE_SECONDS = 0.2  # for new turns to gather; less than anyone takes to see a scorepad and press Roll


class WinChances:
    """Gives a table's win chances, and looks ahead through each new turn while its player reads the scorepad.

    Turns that begin at about the same time are worked out in one batch, which is much cheaper.
    """

    def __init__(self, strategies: Mapping[str, Strategy[Any]], background: Background) -> None:
        self._strategies = strategies
        self._background = background
        self._begun: defaultdict[SolvedStrategy[Any], list[State]] = defaultdict(list)

    def at(self, table: Table, earlier: Update | None) -> tuple[tuple[float, ...] | None, bool]:
        """Return the chances by seat, or None if there are none, and whether they are exact."""
        if not (table.format.reviewed and table.live):
            return None, False
        if earlier and earlier.chances and earlier.table.state is table.state:
            return earlier.chances, earlier.exact
        strategy, state = for_rules(self._strategies, table.rules), table.state
        try:
            # Asking in the lobby gives a missing solution time to be built.
            if strategy.ready(table.options.target, table.options.house) and state:
                exact = strategy.exact(state)
                new_turn = not (earlier and earlier.chances and earlier.table.turn == state.turn)
                if new_turn and not exact and isinstance(strategy, SolvedStrategy):
                    self._look_ahead_soon(strategy, state)
                return strategy.chances(state), exact
        except Exception:
            log.exception("Game %d in channel %d: no win chances", table.id, table.setup.channel_id)
        return None, False

    def _look_ahead_soon(self, strategy: SolvedStrategy[Any], state: State) -> None:
        if not self._begun:
            self._background.schedule("new turns", PAUSE_SECONDS, self._look_ahead)
        self._begun[strategy].append(state)
        if len(self._begun[strategy]) == AT_ONCE:
            self._background.schedule("new turns", 0, self._look_ahead)

    async def _look_ahead(self) -> None:
        begun, self._begun = self._begun, defaultdict(list)
        for strategy, states in begun.items():
            strategy.prepare(states)
