import pytest

import lmkb
from tests.support.browser import browser, page  # noqa: F401
from tests.support.runs import CURIE, small_run
from tests.web.runs import AWKWARD, crowded_run, rich_run


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    other = {**CURIE, "Marie Curie": [("birthPlace", "Warsaw"), ("award", "Nobel Prize")]}
    return {
        "rich": rich_run(folder / "rich.db"),
        "other": small_run(folder / "other.db", other),
        "awkward": small_run(folder / "awkward.db", AWKWARD),
        "crowded": crowded_run(folder / "crowded.db"),
        "bare": small_run(folder / "bare.db", {}),
    }


@pytest.fixture(scope="module")
def explorer(runs):
    """All of `runs`, with the rich one at the root."""
    with lmkb.serve(runs.values(), port=0, wait=False) as started:
        yield started
