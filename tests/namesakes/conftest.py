import shutil
from pathlib import Path

import pytest

from tests.namesakes.world import crawl


@pytest.fixture(scope="session")
def crawled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("namesakes")
    return crawl(folder / "sky.db", "Sun", 0), crawl(folder / "myth.db", "Maia", 1)


@pytest.fixture(autouse=True)
def runs(crawled):
    """In sky.db the planet has the bare name Mercury, and in myth.db the god has it."""
    return [Path(shutil.copy(path, path.name)) for path in crawled]
