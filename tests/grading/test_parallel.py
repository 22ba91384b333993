import os
import pickle

from liftlab.course.catalog import load_assignment
from liftlab.grading import parallel
from liftlab.grading.assignment_catalog import AssignmentCatalog
from tests.grading.builders import make_custom_notebook, make_notebook


def read_reports(output_directory):
    paths = [*output_directory.glob("*.csv"), *output_directory.rglob("*.html")]
    return {path.relative_to(output_directory): path.read_bytes() for path in paths}


def test_several_processes_give_the_same_results_as_one(
    grade_download, custom_homework_path, tmp_path, monkeypatch
):
    assignment = load_assignment(str(custom_homework_path))
    files = {
        "a.ipynb": make_custom_notebook(assignment, "a", "It pays"),
        "b.ipynb": make_notebook("b", answers={1: -7}),
        "c.ipynb": b"{",
    }
    options = ["--homework", str(custom_homework_path)]
    assert grade_download(files, [["a"], ["b"]], options) == 0

    monkeypatch.setattr(parallel, "MIN_ITEMS_PER_PROCESS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    assert grade_download(options=options) == 0

    expected_reports = read_reports(tmp_path / "in-grades")
    assert len(expected_reports) == 6
    assert read_reports(tmp_path / "in-grades-2") == expected_reports


def test_a_catalog_can_be_pickled_for_a_spawned_process(custom_homework_path):
    catalog = AssignmentCatalog(str(custom_homework_path))
    assert pickle.loads(pickle.dumps(catalog)).by_name.keys() == catalog.by_name.keys()
