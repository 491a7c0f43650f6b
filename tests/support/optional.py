import os

import pytest


def require(found, what):
    """Skip for want of a program, except in CI, which installs them all."""
    if not found:
        (pytest.fail if os.environ.get("TEST_EVERYTHING") else pytest.skip)(f"{what} is not installed")
    return found
