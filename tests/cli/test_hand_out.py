import json
import os
from pathlib import Path

import nbformat
import pytest
from nbconvert.preprocessors import ClearOutputPreprocessor

from liftlab.cli import main
from liftlab.cli.hand_out import copy_lessons
from liftlab.cli.lesson_edition import compute_edition

LESSON_PATHS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
REQUIREMENT = "liftlab @ https://example.edu/a%20class/liftlab.zip?v=1&raw=true"


def read_without_outputs(path):
    preprocessor = ClearOutputPreprocessor(remove_metadata_fields=set())
    notebook, _ = preprocessor.preprocess(nbformat.read(path, as_version=4), {})
    return notebook


def read_files(directory):
    return {path: path.read_bytes() for path in directory.iterdir()}


def test_default_directory_is_private_and_its_copies_have_no_outputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["hand-out"]) == 0
    directory = tmp_path / "my-lessons"
    for path in LESSON_PATHS:
        assert nbformat.read(directory / path.name, as_version=4) == read_without_outputs(path)
    if os.name != "nt":
        assert directory.stat().st_mode & 0o077 == 0


def test_existing_files_are_reported_but_never_modified(tmp_path):
    assert f"Copied {len(LESSON_PATHS)} notebooks there." in copy_lessons(tmp_path)
    edited, outdated, unreadable, deleted = sorted(tmp_path.iterdir())[:4]
    notebook = json.loads(edited.read_bytes())
    notebook["cells"][0]["source"] = "My notes"
    edited.write_text(json.dumps(notebook))
    notebook["metadata"]["liftlab"]["edition"] = "earlier"
    outdated.write_text(json.dumps(notebook))
    unreadable.write_text("not JSON")
    deleted.unlink()
    original_files = read_files(tmp_path)

    report = "\n".join(copy_lessons(tmp_path))

    assert all(path.read_bytes() == content for path, content in original_files.items())
    assert deleted.exists()
    assert edited.name not in report
    assert f"newer edition than your copy:\n    {outdated.name}" in report
    assert f"as notebooks:\n    {unreadable.name}" in report


def test_install_option_only_prepends_a_cell(tmp_path):
    assert main(["hand-out", str(tmp_path), "--install", REQUIREMENT]) == 0
    for path in LESSON_PATHS:
        copy = nbformat.read(tmp_path / path.name, as_version=4)
        original = read_without_outputs(path)
        nbformat.validate(copy)
        assert compute_edition(copy) == compute_edition(original)
        install_cell = copy.cells.pop(0)
        assert install_cell.source.endswith(f'\n%pip install --quiet "{REQUIREMENT}"')
        assert copy == original


def test_install_option_does_not_modify_existing_copies(tmp_path, capsys):
    assert main(["hand-out", str(tmp_path), "--install", REQUIREMENT]) == 0
    original_files = read_files(tmp_path)
    assert main(["hand-out", str(tmp_path), "--install", "another"]) == 0
    assert read_files(tmp_path) == original_files
    output = capsys.readouterr().out
    assert f"in the {len(LESSON_PATHS)} already there" in output
    assert "newer edition" not in output


@pytest.mark.parametrize("requirement", ["", " ", "a\nb", 'a"b', "$HOME", "{x}", "`a`", "-r a"])
def test_unsafe_requirement_is_rejected(tmp_path, capsys, requirement):
    assert main(["hand-out", str(tmp_path / "new"), f"--install={requirement}"]) == 1
    assert "one address" in capsys.readouterr().err
    assert not (tmp_path / "new").exists()
