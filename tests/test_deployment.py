"""The files that hosts read. .ci/packaging also installs the pins and checks that they are complete."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bot import config

ROOT = Path(__file__).parents[1]
DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


@pytest.mark.parametrize("wanted", [Requirement(line) for line in DEPENDENCIES], ids=str)
def test_every_dependency_is_pinned_within_its_range(wanted):
    pins = re.findall(
        rf"^{canonicalize_name(wanted.name)}==(\S+)", (ROOT / "requirements.txt").read_text(), re.MULTILINE
    )
    assert pins
    assert list(wanted.specifier.filter(pins)) == pins


def test_the_example_env_has_every_setting_with_its_default(tmp_path):
    example = (ROOT / ".env.example").read_text()
    assert sorted(re.findall(r"^#?(\w+)=", example, re.MULTILINE)) == sorted(config.NAMES)
    (tmp_path / ".env").write_text(re.sub(r"^#(?!SHARD)(?=\w)", "", example, flags=re.MULTILINE))
    assert config.load_settings() == config.Settings()


def test_app_json_starts_the_procfiles_worker_with_real_settings():
    app = json.loads((ROOT / "app.json").read_text())
    assert [line.partition(":")[0] for line in (ROOT / "Procfile").read_text().splitlines()] == list(app["formation"])
    assert "DISCORD_TOKEN" in app["env"]
    assert set(app["env"]) <= set(config.NAMES)
