"""Save a mailing list, or any other table, as .csv or .xlsx."""

import os
from pathlib import Path

import pandas as pd

from liftlab.io.excel_writer import write_excel
from liftlab.io.saving import atomic_write, parse_path, write_csv
from liftlab.validation.column_kinds import is_id_name
from liftlab.validation.columns import require_dataframe

_EXACT_INTEGER_LIMIT = 2**53  # a float holds every integer below this


def save_list(
    customers: pd.DataFrame, path: str | os.PathLike[str], *, overwrite: bool = False
) -> Path:
    """Save a mailing list, or any other table, as a file that Excel opens.

    Text in the file never runs as a formula.

    Parameters
    ----------
    customers : pandas.DataFrame
        The table to save. If its index has a name, the index becomes the first column.
    path : str or Path
        The file name in quotes, ending in .xlsx or .csv. Choose .xlsx for Excel, which drops
        the leading zeros of an id such as 007 when it opens a CSV file.
    overwrite : bool, default False
        If True, replace an existing file. Otherwise that file is kept, and an error is raised.

    Returns
    -------
    pathlib.Path
        The path of the saved file.

    Examples
    --------
    >>> chosen = ll.mailing_list(ll.datasets.thirty_rows(), "score", 10)
    >>> ll.save_list(chosen, "spring.xlsx").name
    'spring.xlsx'
    """
    require_dataframe(customers)
    output_path = parse_path(path, ".csv", ".xlsx")
    index_names = [
        name for name in customers.index.names if name is not None and name not in customers
    ]
    table = customers.reset_index(index_names) if index_names else customers
    with atomic_write(output_path, overwrite) as temporary_path:
        if output_path.suffix.lower() == ".csv":
            # Shops export phone numbers as '+44 20, which need no second escape.
            write_csv(_restore_integer_columns(table), temporary_path, is_reversible=False)
        else:
            write_excel(table, temporary_path)
    return output_path


def _restore_integer_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Undo pandas' conversion of 1001 to 1001.0 in a column that has a missing value."""
    table = table.copy(deep=False)
    for index, (name, values) in enumerate(table.items()):
        if values.dtype.kind == "f" and (values.hasnans or is_id_name(name)):
            numbers = values.dropna()
            if (numbers.abs() < _EXACT_INTEGER_LIMIT).all() and (numbers == numbers.round()).all():
                table.isetitem(index, values.astype("Int64").array)
    return table
