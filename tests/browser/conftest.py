"""Tests in Chromium. A browser is slow to start, so each module shares one, and one event loop."""

import shutil

import pytest
from playwright.async_api import expect

from tests.support.optional import require

PATIENCE = 60  # seconds; only a failure waits this long


@pytest.fixture(scope="module", autouse=True)
def chromium():
    expect.set_options(timeout=PATIENCE * 1000)
    return require(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
