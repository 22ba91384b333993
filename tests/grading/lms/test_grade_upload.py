import pytest

from tests.grading.builders import (
    CUSTOM_HOMEWORK_SOURCE,
    fill_sheet,
    make_lms_name,
    make_models_notebook,
    make_notebook,
    make_roster_rows,
    read_csv_rows,
    read_gradebook,
)


def test_an_ambiguous_canvas_column_is_not_guessed(grade_download, tmp_path, capsys):
    roster_rows = make_roster_rows("Canvas", [1])
    roster_rows[0][-1] = "Week 2 (8)"
    assert grade_download({make_lms_name("Canvas", 1): make_notebook("s1")}, roster_rows) == 1
    assert "--column" in capsys.readouterr().err
    assert not (tmp_path / "in-grades").exists()

    assert grade_download(options=["--column", "week 2"]) == 0
    assert read_csv_rows(tmp_path / "in-grades" / "upload-grades.csv")[2][-2:] == ["4.50", "12"]


@pytest.mark.parametrize(("lms", "grade_column"), [("Canvas", 6), ("Moodle 4", 4)])
def test_an_accepted_file_of_another_homework_is_rescaled(
    lms, grade_column, grade_download, tmp_path
):
    name = make_lms_name(lms, 1)
    options = ["--homework", "targeting"]  # out of 6, and out of 12 in the LMS
    assert (
        grade_download({name: make_models_notebook("s1")}, make_roster_rows(lms, [1]), options) == 0
    )
    fill_sheet(tmp_path / "in-grades" / "written.csv", mark="1")
    fill_sheet(tmp_path / "in-grades" / "held.csv", decision="accept")

    assert grade_download(options=options) == 0

    output_directory = tmp_path / "in-grades-2"
    assert read_gradebook(output_directory).loc[name, ["score", "out_of"]].tolist() == ["9", "10"]
    assert read_csv_rows(output_directory / "upload-grades.csv")[-1][grade_column] == "10.8"


@pytest.mark.parametrize(
    ("questions", "message"),
    [
        ("[]", "at least one question"),
        ('[Question("memo", "Why?", lambda case: Open(), "Because.", points=0)]', "above zero"),
    ],
)
def test_a_homework_worth_zero_points_is_rejected_before_scaling(
    questions, message, grade_download, tmp_path, capsys
):
    homework_path = tmp_path / "zero_points.py"
    homework_path.write_text(f"{CUSTOM_HOMEWORK_SOURCE}QUESTIONS = {questions}\n")
    files = {make_lms_name("Canvas", 1): make_notebook("s1")}
    options = ["--homework", str(homework_path), "--column", "targeting"]

    assert grade_download(files, make_roster_rows("Canvas", [1]), options) == 1

    assert message in capsys.readouterr().err
    assert not (tmp_path / "in-grades").exists()


@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_the_export_is_unchanged_but_for_its_grades(
    delimiter, line_ending, grade_download, tmp_path
):
    template = (
        '\ufeffStudent|ID|SIS Login ID|"Section"|Targeting (8)|Notes\n'
        '    Points Possible||||"9,00"|\n'
        '"Né| ""Zoë""\nJr"|101|s1| A|{}|"kept"\n\n'
        'O"Neil|102|s2|A|{}\n'
        "Short|103|s3{}\n"
        'Absent|104|s4|"A"|""|'
    )
    template = template.replace("|", delimiter).replace("\n", line_ending)
    (tmp_path / "list.csv").write_bytes(template.format("", '""', "").encode())
    files = {
        make_lms_name("Canvas", 1): make_notebook("s1", answers={1: -7}),
        make_lms_name("Canvas", 2): make_notebook("s2"),
        make_lms_name("Canvas", 3): make_notebook("s3"),
    }

    assert grade_download(files) == 0

    decimal_grade = '"7,5"' if delimiter == "," else "7,5"
    expected = template.format(decimal_grade, '"9"', f"{delimiter}{delimiter}9")
    assert (tmp_path / "in-grades" / "upload-grades.csv").read_bytes() == expected.encode()
