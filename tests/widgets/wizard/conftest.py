import pytest

from tests.widgets.wizard.simulated_user import start_with_outcome


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def user(working_directory):
    return start_with_outcome()
