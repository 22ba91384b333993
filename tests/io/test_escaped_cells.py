import pandas as pd
import pytest

import liftlab as ll


@pytest.mark.parametrize("as_written", [False, True])
def test_string_formula_is_read_as_its_text(tmp_path, as_written):
    path = tmp_path / "customers.csv"
    path.write_text('name,area\nAnn,="02134"\nBo,"=""10001"""\nCy,=""\nDi,="00501"\n')
    areas = ll.read_customers(path, as_written=as_written)["area"]
    assert areas.fillna("missing").tolist() == ["02134", "10001", "missing", "00501"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("as_written", [False, True])
def test_saved_list_is_read_back_unchanged(tmp_path, suffix, as_written):
    notes = ["+44 20 7946 0958", "=1+1", '="007"', "@ann", "a;=1+1;b", "O'Brien", "'t Hooft", "'-5"]
    path = ll.save_list(pd.DataFrame({"age": 30, "note": notes}), tmp_path / f"list{suffix}")
    assert ll.read_customers(path, as_written=as_written)["note"].tolist() == notes


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_column_names_are_read_back_unchanged(tmp_path, suffix):
    names = ["age", "+/- spend", "@handle", "a;=b"]
    path = ll.save_list(pd.DataFrame([[30, 1, 2, 3]], columns=names), tmp_path / f"list{suffix}")
    assert ll.read_customers(path).columns.tolist() == names
