from liftlab.cli import main
from liftlab.grading import discovery
from liftlab.grading.discovery import ZipLimits
from tests.grading.builders import make_notebook, make_zip, read_gradebook, read_page_text


def test_every_file_is_graded_or_reported_as_skipped(grade_directory, tmp_path, capsys):
    grade_directory({"a.ipynb": make_notebook("a")})
    submissions = {
        "sub/b.ipynb": make_notebook("b"),
        "grades/c.ipynb": make_notebook("c"),
        ".d.ipynb": make_notebook("d"),
        "sub/gradebook.csv": "x",
        "sub/summary.html": "x",
    }
    system_files = {".ipynb_checkpoints/a.ipynb": make_notebook("a"), ".DS_Store": ""}

    grade_directory(submissions | system_files)

    assert set(read_gradebook(tmp_path / "grades-2").index) == {"a.ipynb", *submissions}
    summary = read_page_text(tmp_path / "grades-2" / "summary.html")
    for text in capsys.readouterr().out, summary:
        for name in *system_files, "grades/gradebook.csv", "grades/feedback/*.html":
            assert name in text


def test_a_directory_without_submissions_is_an_error_that_lists_skipped_files(tmp_path, capsys):
    (tmp_path / ".DS_Store").touch()
    assert main(["grade", str(tmp_path)]) == 1
    stderr = capsys.readouterr().err
    assert "no files to grade" in stderr
    assert ".DS_Store" in stderr


def test_zip_limits(grade_download, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(discovery, "DOWNLOAD_LIMITS", ZipLimits(4, max_bytes=2_000_000))
    monkeypatch.setattr(discovery, "STUDENT_ZIP_LIMITS", ZipLimits(4, max_bytes=1_000_000))

    assert grade_download({f"{index}.ipynb": b"" for index in range(5)}, [["ab1"]]) == 1
    assert "more than 4 files" in capsys.readouterr().err
    assert grade_download({"a.ipynb": bytes(2_000_001)}) == 1
    assert "more than 2 MB" in capsys.readouterr().err

    files = {
        "a.zip": make_zip({"a.ipynb": bytes(1_000_001)}),
        "b.zip": b"no",
        "c.ipynb": make_notebook(),
    }
    assert grade_download(files) == 0
    gradebook = read_gradebook(tmp_path / "in-grades")
    assert gradebook["score"].tolist() == ["", "", "6"]
    assert "more than 1 MB" in gradebook.loc["a.zip", "problems"]
    assert "not a zip" in gradebook.loc["b.zip", "problems"]
