import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.runs import small_run
from tests.support.servers import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

REAL_CACHE = os.environ.get("LMKB_CACHE")


@pytest.fixture(autouse=True)
def _isolated(tmp_path, tmp_path_factory, monkeypatch):
    """Each test has its own folder and cache, and none of the developer's keys or addresses."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LMKB_CACHE", str(tmp_path_factory.mktemp("cache")))
    if "PYTEST_XDIST_WORKER" in os.environ:
        monkeypatch.setenv("LMKB_THREADS", "1")  # llama.cpp's threads crawl on shared cores.
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL", "_AUTH_TOKEN", "LMKB_CONTACT")):
            monkeypatch.delenv(name)


@pytest.fixture
def real_cache(_isolated, monkeypatch):
    """Use the developer's cache, so that a model is converted only once."""
    if REAL_CACHE:
        monkeypatch.setenv("LMKB_CACHE", REAL_CACHE)
    else:
        monkeypatch.delenv("LMKB_CACHE")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the published data and the replay server are not at ../shared")
    return SHARED


@pytest.fixture
def run(tmp_path) -> Path:
    """A small finished run about Marie Curie."""
    return small_run(tmp_path / "run.db")
