import nbformat
import pytest
from nbclient import NotebookClient

from tests.support import ROOT


@pytest.mark.parametrize("name", ["1_results", "2_your_own"])
def test_a_notebook_is_stored_bare_and_runs(name, planted, monkeypatch):
    notebook = nbformat.read(ROOT / f"notebooks/{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    monkeypatch.setenv("STOCK_NEWS_OUTPUT", str(planted.output))
    NotebookClient(notebook, resources={"metadata": {"path": ROOT / "notebooks"}}).execute()
    assert notebook.cells[-1].outputs
