from tests.grading.builders import (
    fill_sheet,
    get_answer_record,
    make_lms_name,
    make_notebook,
    make_roster_rows,
    read_gradebook,
)

FIRST_NAME = make_lms_name("Canvas", 1, "first.ipynb")
SECOND_NAME = make_lms_name("Canvas", 1, "second.ipynb")


def test_ignoring_the_latest_file_makes_an_earlier_one_count(grade_download, tmp_path):
    earlier = make_notebook("s1", answers={1: -7})
    latest = make_notebook("s1", course="other")
    get_answer_record(latest["cells"][0])["time"] += 1
    files = {FIRST_NAME: earlier, SECOND_NAME: latest}
    assert grade_download(files, make_roster_rows("Canvas", [1])) == 0
    assert read_gradebook(tmp_path / "in-grades")["status"].tolist() == ["not counted", "check"]

    fill_sheet(tmp_path / "in-grades" / "held.csv", decision="ignore")
    assert grade_download() == 0

    gradebook = read_gradebook(tmp_path / "in-grades-2")
    assert gradebook["status"].tolist() == ["graded", "not counted"]
    assert gradebook["score"].tolist() == ["5", ""]


def test_an_unreadable_second_notebook_flags_the_readable_one(grade_download, tmp_path):
    files = {FIRST_NAME: make_notebook("s1"), SECOND_NAME: b"{"}
    assert grade_download(files, make_roster_rows("Canvas", [1])) == 0
    gradebook = read_gradebook(tmp_path / "in-grades")
    assert gradebook["status"].tolist() == ["check", "not counted"]
    assert f"{SECOND_NAME} may be later. It is damaged" in gradebook.loc[FIRST_NAME, "problems"]
