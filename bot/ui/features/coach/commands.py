"""The commands and buttons of this feature."""

from bot.ui.feature import Feature, Route
from bot.ui.features.coach import handlers
from bot.ui.kit.ids import Control, number

FEATURE = Feature(routes={Control.HINT: Route(handlers.hint, (number, number), anywhere=True)})
