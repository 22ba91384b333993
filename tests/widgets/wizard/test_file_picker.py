import sys
from datetime import UTC, datetime
from pathlib import Path

from liftlab.widgets.wizard.file_picker import SourceFile
from liftlab.widgets.wizard.form import Form
from tests.widgets.wizard.sample_data import FAIR_SAMPLE, PAST_MAILING
from tests.widgets.wizard.simulated_user import SimulatedUser


def test_colab_shows_its_own_upload_limit(monkeypatch):
    assert "1 MB" not in SimulatedUser().page_text
    monkeypatch.setitem(sys.modules, "google.colab", object())
    assert "under 1 MB" in SimulatedUser().page_text


def test_an_oversized_upload_is_rejected_with_a_message(user):
    upload = {
        "name": "big.csv",
        "type": "",
        "size": 1,
        "last_modified": datetime.now(UTC),
        "content": memoryview(bytes(2**27)),
    }
    user.controls["past"].upload_button.value = [upload]
    assert "big.csv is larger than" in user.page_text
    assert "Outcome" not in user.controls


def restore_user(form_state):
    """Return a new user whose form has the entries of `form_state` that JSON can store."""
    user = SimulatedUser()
    form = Form(user.wizard, user.wizard.form._build_page)
    for key, control_state in form_state.items():
        if not isinstance(control_state.value, SourceFile):
            form.state[key] = control_state
    user.wizard.form = form
    form.rebuild_page()
    return user


def test_a_restored_path_is_reopened_with_its_answers(user):
    user.fill_in(FAIR_SAMPLE)
    restored_user = restore_user(user.wizard.form.state)
    assert "past.csv has 1,500 rows" in restored_user.page_text
    assert restored_user.controls["past"].path_box.value == "past.csv"
    assert "Score" in restored_user.controls


def test_a_restored_path_to_a_deleted_file_shows_a_message(user):
    Path("past.csv").unlink()
    restored_user = restore_user(user.wizard.form.state)
    assert "There is no file" in restored_user.status.text
    assert "unexpected" not in restored_user.page_text


def test_a_removed_file_is_not_reopened(user):
    user.controls["past"].remove_button.click()
    assert "Outcome" not in restore_user(user.wizard.form.state).controls


def test_enter_opens_a_typed_path_and_retries_a_missing_file():
    user = SimulatedUser()
    path_box = user.controls["past"].path_box
    assert not path_box.continuous_update  # so the browser sends the value on Enter
    path_box.value = "late.csv"
    assert "There is no file" in user.status.text

    PAST_MAILING.to_csv("late.csv", index=False)
    path_box._handle_custom_msg({"event": "submit"}, [])
    assert "late.csv has 1,500 rows" in user.page_text


def test_open_reloads_a_file_only_if_it_has_changed(user):
    file_picker = user.controls["past"]
    source = file_picker.value
    file_picker.open_button.click()
    assert file_picker.value is source

    user.open_table("past", PAST_MAILING.head(900))
    assert "past.csv has 900 rows" in user.page_text
