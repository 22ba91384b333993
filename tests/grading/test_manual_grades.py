"""An entry in written.csv or held.csv stays with one student's one submission."""

import os
import time
import zipfile

import pytest

from liftlab.cli import main
from liftlab.course.catalog import load_assignment
from tests.grading.builders import (
    fill_sheet,
    make_custom_notebook,
    make_lms_name,
    make_models_notebook,
    make_notebook,
    make_roster_rows,
    make_zip,
    read_gradebook,
    read_page_text,
    read_scores,
    read_sheet,
    save_like_excel,
)

COLUMN_OPTIONS = ("--column", "targeting")


def test_written_grades_persist_across_runs(grade_download, custom_homework_path, tmp_path, capsys):
    assignment = load_assignment(str(custom_homework_path))
    options = ["--homework", str(custom_homework_path)]
    files = {
        "a.ipynb": make_custom_notebook(assignment, "a", "=1+1 is why;\nit “pays”, I say"),
        "b.ipynb": make_custom_notebook(assignment, "b", "It pays"),
    }
    assert grade_download(files, [["a"], ["b"]], options) == 0
    assert read_scores(tmp_path / "in-grades") == ["", ""]
    first_sheet_path = tmp_path / "in-grades" / "written.csv"
    sheet = read_sheet(first_sheet_path)
    assert sheet["answer"][0].startswith("'=1+1")

    save_like_excel(sheet.assign(mark=["5", ""]), first_sheet_path)
    assert grade_download(options=options) == 1
    assert "Type a mark from 0 to 4" in capsys.readouterr().err

    save_like_excel(
        sheet.assign(mark=["2,5", ""], comment=["- très <b>bien", ""]), first_sheet_path
    )
    assert grade_download(options=options) == 0
    assert read_scores(tmp_path / "in-grades-2") == ["3.5", ""]

    # The instructor continues in the first run's sheet, and saves it as a workbook.
    sheet.assign(mark=[2.5, 1]).to_excel(first_sheet_path.with_suffix(".xlsx"), index=False)
    assert grade_download(options=options) == 0
    assert read_scores(tmp_path / "in-grades-3") == ["3.5", "2"]
    feedback_path = tmp_path / "in-grades-3" / "feedback" / f"{assignment.name}-a.html"
    assert "instructor.</b> - très &lt;b&gt;bien" in feedback_path.read_text(encoding="utf-8")

    files["b.ipynb"] = make_custom_notebook(assignment, "b", "A new answer")
    assert grade_download(files, options=options) == 0
    assert read_scores(tmp_path / "in-grades-4") == ["3.5", ""]

    save_like_excel(sheet.assign(mark=["4", ""]), first_sheet_path)
    saved_at = time.time() + 1
    os.utime(first_sheet_path, (saved_at, saved_at))
    assert grade_download(options=options) == 1
    assert "Make them agree" in capsys.readouterr().err


def test_row_codes_match_those_in_saved_sheets(grade_download, tmp_path):
    files = {
        make_lms_name("Canvas", 1): make_models_notebook("s1"),
        make_lms_name("Canvas", 2): b"{",
        make_lms_name("Canvas", 3, "work.pdf"): b"%PDF",
        "unknown.ipynb": make_models_notebook("s4"),
    }
    assert grade_download(files, make_roster_rows("Canvas", [1, 2, 3]), COLUMN_OPTIONS) == 0
    written_codes = read_sheet(tmp_path / "in-grades" / "written.csv")["code"].tolist()
    review_codes = read_sheet(tmp_path / "in-grades" / "held.csv")["code"].tolist()
    assert written_codes == ["kf5e1be85333fb3", "k994b2e73057e06"]
    assert review_codes[:2] == ["k8efb86eeb5df1b", "k38d5e37013be80"]  # the third hashes timestamps


@pytest.mark.parametrize("comment", ["- good", "=1", " +1", "-1", "'-1", "'tis", "-", "'"])
def test_a_comment_survives_formula_escaping(comment, grade_download, tmp_path):
    assert grade_download({"a.pdf": b"%PDF"}, [["a"]]) == 0
    fill_sheet(tmp_path / "in-grades" / "held.csv", comment=comment)
    assert grade_download() == 0
    (tmp_path / "in-grades" / "held.csv").unlink()  # only the escaped copy is left
    assert grade_download() == 0
    (feedback_path,) = (tmp_path / "in-grades-3" / "feedback").iterdir()
    assert f"Your instructor says: {comment.strip()}\n" in read_page_text(feedback_path)


@pytest.mark.parametrize("lms", ["Canvas", "Moodle 4"])
def test_a_comment_reaches_a_student_whose_file_is_unreadable(
    lms, grade_download, tmp_path, capsys
):
    files = {make_lms_name(lms, 1): b"{", make_lms_name(lms, 2, "work.pdf"): b"%PDF"}
    files |= {make_lms_name(lms, number): make_notebook("s5") for number in (3, 4, 5, 6)}
    names = list(files)
    assert grade_download(files, make_roster_rows(lms, range(1, 7))) == 0
    sheet_path = tmp_path / "in-grades" / "held.csv"
    sheet = read_sheet(sheet_path).set_index("file")
    for index, decision in {0: "3", 1: "2", 2: "0", 3: "", 5: "ignore"}.items():
        sheet.loc[names[index], ["decision", "comment"]] = decision, f"See me, {index}"
    save_like_excel(sheet.reset_index(), sheet_path)
    capsys.readouterr()

    assert grade_download() == 0

    output_directory = tmp_path / "in-grades-2"
    feedback_paths = read_gradebook(output_directory)["feedback"]
    pages = [read_page_text(output_directory / feedback_paths[name]) for name in names[:4]]
    for index, page in enumerate(pages):
        assert f"See me, {index}" in page
    assert "Score: 3 of 6" in pages[0]
    # Canvas cannot return a page in place of a PDF.
    with zipfile.ZipFile(output_directory / "upload-feedback.zip") as archive:
        assert len(archive.namelist()) == (3 if lms == "Canvas" else 4)
    stdout = capsys.readouterr().out
    assert ("Send them feedback/" in stdout) == (lms == "Canvas")
    assert f"{names[5]}: Not counted, as you decided." in stdout
    # The copy that was given 0 has six correct answers, which must not enter the statistics.
    summary = read_page_text(output_directory / "summary.html")
    assert "1 graded, mean score 6.0" in summary
    assert "3 scores that you set" in summary


@pytest.mark.parametrize("lms", ["Canvas", "Moodle 4"])
def test_a_copy_of_a_classmates_file_is_graded_separately(lms, grade_download, tmp_path):
    original = make_models_notebook("s1")
    files = {
        make_lms_name(lms, 1): original,
        make_lms_name(lms, 2): make_models_notebook("s2"),
        make_lms_name(lms, 8): original,
    }
    assert grade_download(files, make_roster_rows(lms, [1, 2, 8]), COLUMN_OPTIONS) == 0
    review_sheet_path = tmp_path / "in-grades" / "held.csv"
    problems = read_sheet(review_sheet_path)["problems"]
    assert "8 of 10, with 2 written points still to mark" in problems[0]
    fill_sheet(review_sheet_path, decision="accept")
    written_sheet_path = review_sheet_path.with_name("written.csv")
    fill_sheet(written_sheet_path, mark=["2", "", "0"], comment=["Well put", "", "Copied"])

    assert grade_download(options=COLUMN_OPTIONS) == 0

    output_directory = tmp_path / "in-grades-2"
    assert read_scores(output_directory) == ["10", "", "8"]
    original_page = read_page_text(output_directory / "feedback" / "models-s1.html")
    assert "Well put" in original_page
    assert "Copied" not in original_page
    copy_page = read_page_text(output_directory / "feedback" / "models-s8.html")
    assert "Copied" in copy_page
    assert "models for s8, on the numbers for s1" in copy_page
    assert "2 graded, 1 to mark" in read_page_text(output_directory / "summary.html")

    # The same answer from the same sender keeps its grade under another file name.
    files[make_lms_name(lms, 1, "again.ipynb")] = files.pop(make_lms_name(lms, 1))
    assert grade_download(files, options=COLUMN_OPTIONS) == 0
    assert read_scores(tmp_path / "in-grades-3") == ["10", "", "8"]


def test_grades_entered_without_a_roster_apply_with_one(grade_download, tmp_path):
    names = [make_lms_name("Canvas", 1), make_lms_name("Canvas", 8)]
    zip_path = tmp_path / "in.zip"
    zip_path.write_bytes(make_zip(dict.fromkeys(names, make_models_notebook("s1"))))
    assert main(["grade", str(zip_path)]) == 0
    written_sheet_path = tmp_path / "in-grades" / "written.csv"
    assert read_sheet(written_sheet_path)["file"].tolist() == names
    fill_sheet(written_sheet_path, mark=["2", "1"])
    fill_sheet(written_sheet_path.with_name("held.csv"), decision="accept")

    assert main(["grade", str(zip_path)]) == 0
    assert read_scores(tmp_path / "in-grades-2") == ["10", "9"]
    assert grade_download(None, make_roster_rows("Canvas", [1, 8]), COLUMN_OPTIONS) == 0
    assert read_scores(tmp_path / "in-grades-3") == ["10", "9"]


@pytest.mark.parametrize("name", ["work.pdf", "work.zip"])
@pytest.mark.parametrize("source_name", ["in.zip", "in"])
def test_a_decision_does_not_apply_to_a_changed_unreadable_file(name, source_name, tmp_path):
    def grade_content(content, output_name, *options):
        (tmp_path / "in").mkdir(exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content)
        (tmp_path / "in.zip").write_bytes(make_zip({name: content}))
        output_directory = tmp_path / output_name
        arguments = [str(tmp_path / source_name), "--out", str(output_directory), *options]
        assert main(["grade", *arguments]) == 0
        return read_scores(output_directory)

    grade_content(b"first", "a")
    fill_sheet(tmp_path / "a" / "held.csv", decision="3")
    assert grade_content(b"first", "b", "--marks", str(tmp_path / "a")) == ["3"]
    assert grade_content(b"other", "c", "--marks", str(tmp_path / "a")) == [""]


def test_a_damaged_run_marker_is_named_in_the_error(grade_download, tmp_path, capsys):
    assert grade_download({"a.pdf": b"%PDF"}, [["a"]]) == 0
    (tmp_path / "in-grades" / ".run").write_text("")
    assert grade_download() == 1
    assert ".run does not hold the time" in capsys.readouterr().err
