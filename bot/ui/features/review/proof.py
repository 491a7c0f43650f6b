"""Shows what a player needs to check the dice: the secret's fingerprint, the secret and the record."""

from bot.games.dice import fingerprint
from bot.storage.listings import Listing
from bot.ui.kit.screen import Screen, Upload
from bot.ui.kit.text import small, stacked
from bot.words import _


def dice_screen(game: Listing) -> Screen:
    purpose = _(
        "Every throw comes from a secret that is fixed when the lobby opens and shown when the game ends, "
        "and its fingerprint proves that it was not swapped."
    )
    return Screen(stacked(purpose, _proof(game)))


def record_screen(game: Listing, record: bytes) -> Screen:
    text = _(
        "Every throw of that game, and the secret behind them. To check them, take this file to anyone who has "
        "Trotter on a computer, such as this bot's host, and run `trotter verify` on it."
    )
    return Screen(
        stacked(text, _proof(game)), uploads=[Upload(f"{game.kind}-{game.id}.json", record, _("The game's record"))]
    )


def _proof(game: Listing) -> str:
    """Return the secret's fingerprint, and the secret too once the game is over."""
    promise = _("**Fingerprint**\n`{fingerprint}`", fingerprint=fingerprint(game.secret))
    if not game.over:
        return promise
    secret = _("**Secret**\n`{secret}`", secret=game.secret.hex())
    return stacked(promise, secret, small(_("The fingerprint is the SHA-256 of the secret, read as hexadecimal.")))
