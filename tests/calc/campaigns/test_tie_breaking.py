"""A saved mailing list must be reproducible, so these tests pin which tied rows are selected."""

import pandas as pd
import pytest

import liftlab as ll


def select_tied_rows(**columns):
    """Return the indices of the 5 rows selected from customers who all have the same score."""
    customers = pd.DataFrame({"score": 1, **columns})
    id_column = "id" if "id" in columns else None
    return ll.mailing_list(customers, "score", 5, id=id_column).index.tolist()


def test_selection_by_id_matches_recorded_results():
    assert select_tied_rows(id=range(100)) == [61, 64, 92, 87, 27]
    assert select_tied_rows(id=[f"C{number}" for number in range(100)]) == [54, 60, 27, 51, 67]


@pytest.mark.parametrize("time_unit", ["s", "us", "ns"])
@pytest.mark.parametrize("text_dtype", [object, "string", "category"])
def test_selection_does_not_depend_on_dtypes(time_unit, text_dtype):
    dates = pd.Series(pd.date_range("2024-01-01", periods=100)).dt.as_unit(time_unit)
    dates_with_missing = dates.where(dates.index % 7 > 0)
    towns = pd.Series(["York", None] * 50, dtype=text_dtype)
    assert select_tied_rows(day=dates_with_missing, town=towns) == [41, 70, 6, 81, 92]


@pytest.mark.parametrize("read_options", [{}, {"dtype_backend": "pyarrow"}])
def test_selection_does_not_depend_on_the_container_type_of_list_cells(read_options, tmp_path):
    tags = [[number, number + 1] if number else None for number in range(100)]
    path = tmp_path / "tags.parquet"
    pd.DataFrame({"tags": tags}).to_parquet(path)
    assert select_tied_rows(**pd.read_parquet(path, **read_options)) == select_tied_rows(tags=tags)
