"""Sources of random numbers. docs/fair-dice.md specifies KeyedDice, so that others can check a game."""

import hashlib
import hmac
import itertools
import random
import secrets
from typing import Protocol

SECRET_BYTES = 32
_DIGESTS = 2**256


class Dice(Protocol):
    def below(self, limit: int) -> int:
        """Return a uniformly random whole number from 0 to `limit - 1`."""


class KeyedDice:
    """The random numbers of one throw, fixed in advance by a game's secret and the throw's counter."""

    def __init__(self, secret: bytes, counter: int) -> None:
        self._keyed = hmac.new(secret, b"%d:" % counter, "sha256")  # copying it is quicker than keying afresh
        self._draws = itertools.count()

    def below(self, limit: int) -> int:
        unbiased = _DIGESTS - _DIGESTS % limit
        while True:
            signed = self._keyed.copy()
            signed.update(b"%d" % next(self._draws))
            number = int.from_bytes(signed.digest())
            if number < unbiased:
                return number % limit


class SeededDice:
    """Quick, repeatable dice for simulations."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def below(self, limit: int) -> int:
        return self._random.randrange(limit)


def new_secret() -> bytes:
    return secrets.token_bytes(SECRET_BYTES)


def fingerprint(secret: bytes) -> str:
    """Return the hash of a game's secret, which is shown before play so that the secret cannot be changed."""
    return hashlib.sha256(secret).hexdigest()
