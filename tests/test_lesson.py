from pathlib import Path

import pytest

nbformat = pytest.importorskip("nbformat")
nbclient = pytest.importorskip("nbclient")

LESSON = Path(__file__).parents[1] / "examples" / "lesson.ipynb"


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_the_lesson_stores_no_outputs():
    cells = code_cells(nbformat.read(LESSON, as_version=4))
    assert not any(cell.outputs or cell.execution_count for cell in cells)


def test_the_lesson_runs_and_shows_its_results_inline(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(LESSON, as_version=4)
    cells = code_cells(notebook)
    (parameters,) = [cell for cell in cells if "parameters" in cell.metadata.get("tags", [])]
    parameters.source = "STEPS, LIVES = 6_000, 48"
    nbclient.execute(notebook, cwd=tmp_path, timeout=None)

    def shown(beginning):
        ending = [cell for cell in cells if cell.source.splitlines()[-1].startswith(beginning)]
        assert ending
        return [cell.outputs[-1]["data"] for cell in ending]

    assert all("image/png" in data for data in shown(("figures.", "animat.happiness")))
    assert all("lives" in data["text/html"] for data in shown("sea"))
    assert all("canvas" in data["text/html"] for data in shown("replay_html"))
    assert not [out for cell in cells for out in cell.outputs if out.get("name") == "stderr"]
