"""Locate the data files and notebooks that are distributed with liftlab."""

from pathlib import Path
from typing import Any

import pandas as pd

from liftlab.validation.columns import mark_simulated

_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]


def get_resource_directory(name: str) -> Path:
    """Return the directory `name`, which is "data" or "notebooks".

    It is inside the package in an installation, and next to the package in a source checkout.
    """
    installed_directory = _PACKAGE_DIRECTORY / name
    if installed_directory.is_dir():
        return installed_directory
    return _PACKAGE_DIRECTORY.parent / name


def load_csv(stem: str, **read_options: Any) -> pd.DataFrame:
    """Read `data/<stem>.csv`, and mark it as simulated if `stem` ends in "_simulated"."""
    table = pd.read_csv(
        get_resource_directory("data") / f"{stem}.csv", encoding="utf-8", **read_options
    )
    return mark_simulated(table, stem.endswith("_simulated"))
