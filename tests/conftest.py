from pathlib import Path

import pytest
from hypothesis import settings

from support.browser import browser, tab  # noqa: F401 (fixtures for all tests)

settings.register_profile(
    "course", derandomize=True, max_examples=30, deadline=None, database=None
)
settings.load_profile("course")
TEST_DIRECTORY = Path(__file__).parent


@pytest.fixture(scope="session", autouse=True)
def isolate_cache(tmp_path_factory):
    """Commands under test keep their results apart from the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark each test with the name of its directory, and notebooks as `lectures`."""
    for item in items:
        if item.path.is_relative_to(TEST_DIRECTORY):
            item.add_marker(item.path.relative_to(TEST_DIRECTORY).parts[0])
        else:
            item.add_marker("lectures")
