"""The notebook among the examples runs, in a real kernel."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "examples/tour.ipynb"


def test_the_tour_crawls_opens_filters_and_plots(tmp_path, monkeypatch):
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # Not the developer's own kernels.
        monkeypatch.setenv(variable, str(tmp_path / "jupyter"))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = NotebookClient(nbformat.read(NOTEBOOK, 4), startup_timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.data for output in outputs if "data" in output]
    overview, verdicts = (each["text/html"] for each in shown if "text/html" in each)
    assert "23 facts, 9 entities" in overview
    assert (verdicts.count("supported"), verdicts.count("contradicted")) == (3, 1)
    assert sum("image/png" in each for each in shown) == 2
    assert "Marie Curie was born in Warsaw" in "".join(each.get("text", "") for each in outputs)
