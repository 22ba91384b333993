import csv
import itertools

import pandas as pd
import pytest

from liftlab import save_list
from liftlab.io.saving import atomic_write, unescape_formula, write_csv
from liftlab.validation.errors import InputError


def read_data_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def test_existing_file_is_replaced_only_with_overwrite(tmp_path):
    path = tmp_path / "list.csv"
    path.write_bytes(b"old")
    with pytest.raises(InputError, match="overwrite=True"), atomic_write(path):
        pass
    assert path.read_bytes() == b"old"
    with atomic_write(path, overwrite=True) as temporary_path:
        temporary_path.write_bytes(b"new")
    assert path.read_bytes() == b"new"
    assert list(tmp_path.iterdir()) == [path]


def test_file_created_concurrently_is_not_replaced(tmp_path):
    path = tmp_path / "list.csv"
    with pytest.raises(InputError, match="already exists"), atomic_write(path) as temporary_path:
        temporary_path.write_bytes(b"this process")
        path.write_bytes(b"other process")
    assert path.read_bytes() == b"other process"


def test_interrupted_write_leaves_only_the_old_file(tmp_path):
    path = tmp_path / "list.csv"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path, overwrite=True) as temporary_path:
        temporary_path.write_bytes(b"partial")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("relative_path", "expected_message"),
    [("", "is a directory"), ("missing/list.csv", "no directory")],
)
def test_invalid_output_path_is_rejected(tmp_path, relative_path, expected_message):
    with pytest.raises(InputError, match=expected_message), atomic_write(tmp_path / relative_path):
        pass


def test_csv_escapes_formulas_but_not_negative_numbers(tmp_path):
    frame = pd.DataFrame(
        {"=name": ["=1+1", " @x", "-2+3", "-4.5", -7, "-", None], "profit": [-1.5] * 7}
    )
    write_csv(frame, tmp_path / "list.csv")
    lines = (tmp_path / "list.csv").read_text(encoding="utf-8").splitlines()
    expected_cells = ["'=1+1", "' @x", "'-2+3", "-4.5", "-7", "-", ""]
    assert lines == ["\ufeff'=name,profit", *(f"{cell},-1.5" for cell in expected_cells)]
    assert frame.iloc[0, 0] == "=1+1"


@pytest.mark.parametrize("text", ["=1+1", " @x", "-2+3", "-4.5", "'-4.5", "'tis", "-", "a=b", ""])
def test_unescape_formula_inverts_the_escaping_in_write_csv(tmp_path, text):
    write_csv(pd.DataFrame({"comment": [text]}), tmp_path / "list.csv")
    [[cell]] = read_data_rows(tmp_path / "list.csv")
    assert unescape_formula(cell) == text


@pytest.mark.parametrize("name", ["plain", 'a "b", c\r\nd'])
def test_csv_formats_every_dtype(tmp_path, name):
    table = pd.DataFrame(
        {
            "name": [name, None],
            "member": [True, False],
            "agreed": pd.array([None, True], dtype="boolean"),
            "since": pd.to_datetime(["2024-02-29", None]),
            "spent": [12345678901.5, 0.1 + 0.2],
            "share": [0.25, None],
            "group": pd.Categorical(["\xa0=1+1", "b"]),
        }
    )
    assert read_data_rows(save_list(table, tmp_path / "list.csv")) == [
        [name, "True", "", "2024-02-29", "12345678901.5", "0.25", "'\xa0=1+1"],
        ["", "False", "True", "", "0.30000000000000004", "", "b"],
    ]


@pytest.mark.parametrize("cells", [["a", None, ""], [1.5, None, None]])
def test_single_column_csv_keeps_its_empty_rows(tmp_path, cells):
    path = save_list(pd.DataFrame({"only": cells}), tmp_path / "list.csv")
    assert path.read_text(encoding="utf-8-sig").split() == ["only", f'"{cells[0]}"', '""', '""']


def generate_texts(alphabet, max_length):
    lengths = range(1, max_length + 1)
    products = (itertools.product(alphabet, repeat=length) for length in lengths)
    return ["".join(chars) for chars in itertools.chain.from_iterable(products)]


def test_unescape_formula_inverts_every_short_text(tmp_path):
    texts = generate_texts("=-1;\n\xa0\"'’", 5)
    write_csv(pd.DataFrame({"comment": texts}), tmp_path / "list.csv")
    assert [unescape_formula(cell) for [cell] in read_data_rows(tmp_path / "list.csv")] == texts


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_delimiter_splits_a_formula_out_of_a_cell_or_heading(tmp_path, delimiter):
    texts = [f"{text}x" for text in generate_texts('=+@-;\t\r\n ",', 3)] + ["a;=1+1;b"]
    for text_column in texts, ["a;=1+1;b", "a\t@b"]:  # with and without quoting
        table = pd.DataFrame({"id": "a", "b;=1+1;\t+c\n-d": text_column, "last": "z"})
        with save_list(table, tmp_path / "list.csv", overwrite=True).open(
            encoding="utf-8-sig", newline=""
        ) as file:
            cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+@-"))] == []


@pytest.mark.parametrize("first_cell", [-5, "-5", "="])
def test_line_that_starts_with_a_sign_has_its_text_quoted(tmp_path, first_cell):
    path = save_list(pd.DataFrame({"a": [first_cell], "b": ["1+1"]}), tmp_path / "list.csv")
    assert path.read_text("utf-8-sig").endswith(',"1+1"\n')


@pytest.mark.parametrize(
    ("cell", "expected_text"),
    [
        ("'=1;=2", "=1;=2"),
        ("'- a\n- b", "- a\n- b"),
        *((text, text) for text in ["a;=1+1;b", "a;'=1", "No.\n'=' assigns", "''=1"]),
    ],
)
def test_cells_from_the_last_release_read_back_the_same(cell, expected_text):
    assert unescape_formula(cell) == expected_text
