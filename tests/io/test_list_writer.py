import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import liftlab as ll
from liftlab.validation.errors import InputError
from tests.io.builders import EXPECTED_COLUMNS, export_excel_rows, parse_csv

TABLE = pd.DataFrame({"a": [1]})


@pytest.mark.parametrize("file_name", ["list.csv", "list.xlsx"])
def test_saved_list_round_trips_and_is_not_overwritten(tmp_path, file_name):
    customers = pd.DataFrame(EXPECTED_COLUMNS).set_index("customer_id")
    path = ll.save_list(customers, tmp_path / file_name)
    with pytest.raises(InputError, match="already exists"):
        ll.save_list(TABLE, path)
    assert ll.read_customers(path).to_dict("list") == EXPECTED_COLUMNS


def test_raw_cells_are_saved_unchanged(tmp_path):
    text = "Customer No,Account number,ref,n / 1001,279583123456,12.10,1.5 / ,279583123457,12.1,2"
    raw_table = parse_csv(text).raw_table
    lines = ll.save_list(raw_table, tmp_path / "list.csv").read_text("utf-8-sig").splitlines()
    assert lines == text.split(" / ")
    first_row = export_excel_rows(raw_table.iloc[:2], tmp_path)[0]
    assert first_row == ("1001", "279583123456", 12.1, 1.5)


def test_integers_with_nulls_are_saved_without_decimals(tmp_path):
    parquet_path = tmp_path / "customers.parquet"
    pq.write_table(pa.table({"id": [1001, None], "n": [1, None]}), parquet_path)
    path = ll.save_list(ll.read_customers(parquet_path), tmp_path / "list.csv")
    assert path.read_text("utf-8-sig").splitlines()[1] == "1001,1"


def test_leading_tilde_is_part_of_the_file_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ll.save_list(TABLE, "~list.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["~list.csv"]


@pytest.mark.parametrize(
    ("file_name", "expected_message"),
    [
        ("CON.csv", "reserved file name"),
        ("list.txt", r"'list\.txt' must end in \.csv or \.xlsx"),
        ("a\0.csv", "path must be a file name"),
    ],
)
def test_invalid_file_name_is_rejected(tmp_path, file_name, expected_message):
    with pytest.raises(InputError, match=expected_message):
        ll.save_list(TABLE, tmp_path / file_name)
    assert list(tmp_path.iterdir()) == []


def test_failed_rename_leaves_no_file(tmp_path, monkeypatch):
    def raise_permission_error(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "replace", raise_permission_error)
    with pytest.raises(InputError, match="could not be saved"):
        ll.save_list(TABLE, tmp_path / "list.csv")
    assert list(tmp_path.iterdir()) == []


def test_csv_keeps_a_cell_that_the_shop_already_escaped(tmp_path):
    path = ll.save_list(pd.DataFrame({"phone": ["'+44 20"]}), tmp_path / "list.csv")
    assert path.read_text("utf-8-sig") == "phone\n'+44 20\n"


SAVE_WITH_SIZE_LIMIT = """
import resource
import liftlab as ll

customers = ll.datasets.thirty_rows()
curve = ll.GainCurve.from_counts(customers=[20, 80], buyers=[6, 4])
campaign = ll.Campaign(curve, 1000, cost=1, margin=10)
save_report = ll.charts.save_report
chart = ll.charts.gain(curve)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
for save, arguments in [
    (ll.save_list, [customers, "list.csv"]),
    (ll.save_list, [customers, "list.xlsx"]),
    (save_report, [campaign, campaign.best(), "report.html"]),
    (chart.save, ["gain.pdf"]),
]:
    try:
        save(*arguments, overwrite=True)
    except ll.InputError as error:
        print(error)
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file size limit for a process")
def test_full_disk_raises_input_error_and_leaves_no_temporary_files(tmp_path):
    existing_path = tmp_path / "list.xlsx"
    existing_path.write_bytes(b"old")
    result = subprocess.run(
        [sys.executable, "-B", "-c", SAVE_WITH_SIZE_LIMIT],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.stdout.count("Free some disk space") == 4, result.stderr
    assert "Exception ignored" not in result.stderr
    assert list(tmp_path.iterdir()) == [existing_path]
    assert existing_path.read_bytes() == b"old"
