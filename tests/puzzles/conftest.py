from tests.strategy.conftest import solved  # noqa: F401 - a fixture
