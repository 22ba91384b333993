"""Answers that outlive a wizard. A new `SimulatedUser` stands for a reload or a kernel restart."""

import json
import math
from pathlib import Path

import pytest

from liftlab.widgets.controls.base import ControlState
from liftlab.widgets.wizard import answer_file
from liftlab.widgets.wizard.answer_file import RecordId, read_records, update_records
from tests.widgets.wizard.sample_data import (
    COST_AND_MARGIN,
    FAIR_SAMPLE,
    OUTCOME,
    PAST_MAILING,
    PROSPECTS,
    RANK_BY_RECENCY,
)
from tests.widgets.wizard.simulated_user import SimulatedUser

ANSWER_PATH = Path("own_data_answers.json")
PLAN_ANSWERS = (OUTCOME, FAIR_SAMPLE, RANK_BY_RECENCY)
OTHER_MAILING = PAST_MAILING.head(1_200)


def start_plan(table=PAST_MAILING, file_name="past.csv"):
    user = SimulatedUser()
    user.open_table("past", table, file_name)
    user.fill_in(*PLAN_ANSWERS, COST_AND_MARGIN)
    return user


def get_box_text(user, label):
    return user.controls[label].box.value


def get_steps_text(user):
    return user.normalized_page_text.partition("1. Open a past mailing")[2]


def test_restart_reopens_both_files_and_saves_the_same_list():
    user = start_plan()
    user.open_table("prospects", PROSPECTS)
    user.fill_in({"Show": "Budget", "Budget, in mailings": "123"})

    restarted = SimulatedUser()
    assert "earlier answers for past.csv" in restarted.page_text
    assert get_steps_text(restarted) == get_steps_text(user)
    assert get_box_text(restarted, "Cost of a mailing") == "$0,50"
    assert get_box_text(restarted, "Budget, in mailings") == "123"
    assert len(restarted.save_and_verify().mailing_list) == 123


def test_file_holds_no_customer_rows():
    user = start_plan(PAST_MAILING.assign(customer_id="person-" + PAST_MAILING["customer_id"]))
    user.fill_in({"Ranking": "Fit", "Each buyer's margin": "paid"})
    user.click_button("Fit the score")
    assert "person-" not in ANSWER_PATH.read_text()
    assert ANSWER_PATH.stat().st_size < 3_000


def test_opening_the_wizard_writes_nothing():
    SimulatedUser()
    assert not list(Path().iterdir())

    start_plan()
    status_before = ANSWER_PATH.stat()
    SimulatedUser()
    assert ANSWER_PATH.stat().st_ino == status_before.st_ino
    assert ANSWER_PATH.stat().st_mtime_ns == status_before.st_mtime_ns


def test_restart_reopens_the_copy_of_an_upload():
    user = SimulatedUser()
    user.upload_table("past", PAST_MAILING, "spring.csv")
    user.fill_in(*PLAN_ANSWERS, COST_AND_MARGIN)
    assert get_box_text(SimulatedUser(), "Margin on a sale") == "6"


def test_upload_with_no_copy_gets_its_answers_back_under_any_name():
    Path("uploads").touch()  # prevents the creation of the upload directory
    user = SimulatedUser()
    user.upload_table("past", PAST_MAILING, "spring.csv")
    user.fill_in(*PLAN_ANSWERS, COST_AND_MARGIN)

    restarted = SimulatedUser()
    assert "Upload spring.csv again" in restarted.page_text
    restarted.upload_table("past", PAST_MAILING, "renamed.csv")
    assert get_box_text(restarted, "Margin on a sale") == "6"


def test_changed_file_is_asked_about_again():
    start_plan()
    OTHER_MAILING.to_csv("past.csv", index=False)
    assert "Choose the column that says who bought" in SimulatedUser().status.text


def test_missing_file_is_reported_and_keeps_its_answers():
    start_plan()
    Path("past.csv").rename("moved.csv")
    restarted = SimulatedUser()
    assert "past.csv" in restarted.status.text
    restarted.open_path("past", "moved.csv")
    assert get_box_text(restarted, "Margin on a sale") == "6"


def test_permission_to_overwrite_is_not_restored():
    user = start_plan()
    user.fill_in({"Show": "Budget", "If the name is taken": ["Replace that file"]})
    assert SimulatedUser().controls["If the name is taken"].value == []


def test_each_file_keeps_its_own_costs():
    user = start_plan()
    user.open_table("past", OTHER_MAILING, "other.csv")
    user.fill_in(OUTCOME, FAIR_SAMPLE, RANK_BY_RECENCY)
    assert get_box_text(user, "Margin on a sale") == "6"  # a new file starts from the last one's
    user.fill_in({"Margin on a sale": "9", "Fixed cost": "70", "Show": "Budget"})

    for current_user in (user, SimulatedUser()):
        current_user.open_path("past", "past.csv")
        assert get_box_text(current_user, "Margin on a sale") == "6"
        assert get_box_text(current_user, "Fixed cost") == "$0"
        current_user.open_path("past", "other.csv")
        assert get_box_text(current_user, "Margin on a sale") == "9"

    records = read_records(ANSWER_PATH)
    first_id, second_id = (record_id for record_id in records if record_id.section == "files")
    assert not any(first_id.name in key for key in records[second_id])


def test_two_notebooks_reopen_their_own_files(monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", "first.ipynb")
    first_user = start_plan()
    monkeypatch.setenv("JPY_SESSION_NAME", "second.ipynb")
    second_user = start_plan(OTHER_MAILING, "other.csv")
    second_user.fill_in({"Margin on a sale": "9"})
    first_user.fill_in({"Margin on a sale": "7"})

    assert get_box_text(SimulatedUser(), "Margin on a sale") == "9"
    monkeypatch.setenv("JPY_SESSION_NAME", "first.ipynb")
    assert get_box_text(SimulatedUser(), "Margin on a sale") == "7"


def test_two_wizards_on_one_file_keep_both_changes():
    first_user = start_plan()
    SimulatedUser().fill_in({"Margin on a sale": "9"})
    first_user.fill_in({"Fixed cost": "70"})
    restarted = SimulatedUser()
    assert get_box_text(restarted, "Margin on a sale") == "9"
    assert get_box_text(restarted, "Fixed cost") == "70"


def test_start_afresh_deletes_only_the_open_files_answers():
    start_plan(OTHER_MAILING, "other.csv").controls["past"].remove_button.click()
    user = start_plan()
    user.click_button("Start afresh")
    for current_user in (SimulatedUser(), user):
        assert list(current_user.controls) == ["past"]
        current_user.open_path("past", "past.csv")
        assert current_user.controls["Outcome"].value is None
    user.open_path("past", "other.csv")
    assert get_box_text(user, "Margin on a sale") == "6"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b'{"format": 1, "fil', "is damaged"),
        (b"\xff\x00\xfe", "is damaged"),
        (b'{"format": 1, "notebooks": {}, "files": {"a": {"cost": {"value": {}}}}}', "is damaged"),
        (b'{"format": 2}', "another version"),
    ],
)
def test_unreadable_file_is_left_unchanged(content, reason):
    ANSWER_PATH.write_bytes(content)
    user = start_plan()
    assert reason in user.page_text
    assert ANSWER_PATH.read_bytes() == content

    ANSWER_PATH.rename("old.json")
    user.fill_in({"Fixed cost": "70"})
    assert "not being saved" not in user.page_text
    assert get_box_text(SimulatedUser(), "Margin on a sale") == "6"


def test_read_only_file_is_restored_and_left_unchanged():
    start_plan()
    content = ANSWER_PATH.read_bytes()
    ANSWER_PATH.chmod(0o444)
    user = SimulatedUser()
    user.fill_in({"Margin on a sale": "9"})
    assert "read-only" in user.page_text
    assert ANSWER_PATH.read_bytes() == content


def test_deleted_file_is_written_again_in_full():
    user = start_plan()
    ANSWER_PATH.unlink()
    user.fill_in({"Fixed cost": "70"})
    assert get_box_text(SimulatedUser(), "Margin on a sale") == "6"


def test_answer_of_the_wrong_type_reverts_to_the_default():
    start_plan()
    document = json.loads(ANSWER_PATH.read_text())
    (record,) = document["files"].values()
    record |= {key: {"value": [1]} for key in ("cost", "currency", "tab", "prospects path")}
    ANSWER_PATH.write_text(json.dumps(document))
    restarted = SimulatedUser()
    assert get_box_text(restarted, "Cost of a mailing") == ""
    assert get_box_text(restarted, "Margin on a sale") == "6"


def test_no_limit_is_stored_as_standard_json():
    records = {RecordId("files", "a"): {"spending limit": ControlState(math.inf, "none")}}
    update_records(ANSWER_PATH, records, {})
    json.loads(ANSWER_PATH.read_text(), parse_constant=pytest.fail)
    assert read_records(ANSWER_PATH) == records


def test_least_recently_changed_entries_are_evicted(monkeypatch):
    monkeypatch.setattr(answer_file, "MAX_RECORD_COUNT", 2)
    monkeypatch.setattr(answer_file, "MAX_ANSWER_COUNT", 2)
    for name, key in ["ax", "bx", "ay", "az", "cx"]:
        update_records(ANSWER_PATH, {RecordId("files", name): {key: ControlState(1)}}, {})
    keys = {record_id.name: list(record) for record_id, record in read_records(ANSWER_PATH).items()}
    assert keys == {"a": ["y", "z"], "c": ["x"]}


def test_restoring_answers_does_not_replace_the_open_prospects():
    user = start_plan()
    user.open_table("prospects", PROSPECTS, "spring_prospects.csv")
    user.open_table("past", OTHER_MAILING, "other.csv")
    user.fill_in(*PLAN_ANSWERS)
    user.open_table("prospects", PROSPECTS.head(400), "autumn_prospects.csv")
    user.open_path("past", "past.csv")
    assert "these 400 prospects" in user.page_text
