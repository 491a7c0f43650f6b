"""The files that hosts read. .ci/packaging also installs the pins, and .ci/image runs the Dockerfile's steps."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from bot.runtime import config

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
DEPENDENCIES = PROJECT["dependencies"]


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


def test_discord_py_is_held_to_the_series_whose_internals_we_use():
    [discord] = [wanted for wanted in map(Requirement, DEPENDENCIES) if wanted.name == "discord.py"]
    assert list(discord.specifier.filter(["2.6.4", "2.7.1", "2.7.9", "2.8.0"])) == ["2.7.1", "2.7.9"]


def test_heroku_and_the_image_use_one_python_that_the_project_supports():
    version = (ROOT / ".python-version").read_text().strip()
    assert version in SpecifierSet(PROJECT["requires-python"])
    assert f"FROM python:{version}-slim" in (ROOT / "Dockerfile").read_text().splitlines()


def test_compose_passes_on_real_settings_and_keeps_the_images_volume():
    compose = (ROOT / "compose.yaml").read_text()
    passed_on = set(re.findall(r"(\w+): \$\{\1:-\}", compose))
    assert "DISCORD_TOKEN" in passed_on
    assert passed_on <= set(config.NAMES)
    [volume] = re.findall(r"^VOLUME (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    assert f"- data:{volume}\n" in compose


def test_no_pin_names_a_registry():
    assert "://" not in (ROOT / "requirements.txt").read_text()
