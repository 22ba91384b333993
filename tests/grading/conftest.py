import csv

import pytest

from liftlab.cli import main
from tests.grading.builders import CUSTOM_HOMEWORK_SOURCE, encode_content, make_zip, read_gradebook


@pytest.fixture
def grade_directory(tmp_path):
    """Add `files` to tmp_path and grade it. Returns the gradebook in tmp_path/grades."""

    def run_grade(files, *options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(encode_content(content))
        assert main(["grade", str(tmp_path), *options]) == 0
        return read_gradebook(tmp_path / "grades")

    return run_grade


@pytest.fixture
def grade_download(tmp_path):
    """Grade tmp_path/in.zip with the roster list.csv, into in-grades[-N]. Returns the exit status.

    Without `files` or `roster_rows`, the zip or the roster stays as it is.
    """

    def run_grade(files=None, roster_rows=None, options=()):
        zip_path = tmp_path / "in.zip"
        roster_path = tmp_path / "list.csv"
        if files:
            zip_path.write_bytes(make_zip(files))
        if roster_rows:
            with roster_path.open("w", encoding="utf-8", newline="") as stream:
                csv.writer(stream).writerows(roster_rows)
        return main(["grade", str(zip_path), "--roster", str(roster_path), *options])

    return run_grade


@pytest.fixture
def custom_homework_path(tmp_path):
    path = tmp_path / "own.py"
    path.write_text(CUSTOM_HOMEWORK_SOURCE)
    return path
