import pytest

from tests.support.browser import browser, page  # noqa: F401
from tests.support.servers import Model, knowing
from tests.support.studies import WORLD


@pytest.fixture
def model():
    with Model(knowing(WORLD)) as server:
        yield server
