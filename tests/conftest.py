import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def solved_cache(request):
    """A folder for solved tables that outlives the run, so they are built once."""
    return request.config.cache.mkdir("solved")
