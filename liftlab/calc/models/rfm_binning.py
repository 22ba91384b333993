"""Binning of the RFM measures: into quantile bins, or at breaks that the user gives.

A cell index is the row-major index of a customer's bins of the measures so far.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from liftlab.calc.curves.bins import Bins
from liftlab.calc.models.column_conversion import Array
from liftlab.formats import format_list
from liftlab.validation import arguments
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.columns import FloatArray
from liftlab.validation.errors import InputError

MEASURES = ("recency", "frequency", "monetary")
DEFAULT_BIN_COUNT = 5
MAX_BIN_COUNT = 20

# Relative tolerances: a sum of cents that equals a break can exceed it in floating point.
_FLOAT32_TOLERANCE = 1e-7
_FLOAT64_TOLERANCE = 1e-12

BinSpec = int | FloatArray  # a number of quantile bins, or ascending breaks
CellIndices = NDArray[np.int16]


@dataclass(frozen=True, eq=False)
class MeasureBinner:
    """The fitted bins of one measure."""

    bin_count: int
    default_bins: Bins
    # In sequential RFM, the bins within each non-empty cell of the preceding measures.
    bins_by_parent: Mapping[int, Bins]

    @classmethod
    def from_quantiles(
        cls, values: Array, bin_count: int, best: ScoreDirection, parent_cells: CellIndices | None
    ) -> Self:
        """Fit quantile bins on all `values` and, if given, within each of `parent_cells`."""
        default_bins = Bins.from_scores(values, bin_count, best=best)
        rows_by_parent = {} if parent_cells is None else _group_rows_by_cell(parent_cells)
        bins_by_parent = {
            parent: Bins.from_scores(values[rows], min(bin_count, len(rows)), best=best)
            for parent, rows in rows_by_parent.items()
        }
        return cls(bin_count, default_bins, bins_by_parent)

    @classmethod
    def from_breaks(cls, breaks: FloatArray, dtype: np.dtype[Any], best: ScoreDirection) -> Self:
        """Use `breaks` as inclusive upper edges for values of `dtype`. Bin 1 is the best."""
        tolerance = _FLOAT32_TOLERANCE if dtype == np.float32 else _FLOAT64_TOLERANCE
        upper_edges = breaks + np.abs(breaks) * tolerance
        if best == "low":
            return cls._from_worst_values(np.append(upper_edges, np.inf), best)
        lower_edges = np.nextafter(upper_edges[::-1], np.inf)
        return cls._from_worst_values(np.append(lower_edges, -np.inf), best)

    @classmethod
    def from_date_breaks(cls, breaks: FloatArray, as_of: int | None) -> Self:
        """Bin day numbers at `breaks`, which are numbers of days before `as_of`."""
        if as_of is None:
            raise InputError(
                "Recency is a date, so its breaks are numbers of days before the as-of date, "
                "which is not given.",
                hint='Give the day that the table describes, as in as_of="2025-03-31".',
            )
        return cls._from_worst_values(np.append(as_of - np.floor(breaks), -np.inf), "high")

    @classmethod
    def _from_worst_values(cls, worst_values: FloatArray, best: ScoreDirection) -> Self:
        bin_count = len(worst_values)
        bins = Bins(np.arange(1, bin_count + 1), worst_values, best, fitted_on_dates=False)
        return cls(bin_count, bins, {})

    def subdivide_cells(self, parent_cells: CellIndices, values: Array) -> CellIndices:
        """Return the cell indices after each of `parent_cells` is subdivided by this measure."""
        cells = parent_cells * np.int16(self.bin_count)
        if not self.bins_by_parent:
            cells += self.default_bins.assign(values).to_numpy() - 1
            return cells
        for parent, rows in _group_rows_by_cell(parent_cells).items():
            bins = self.bins_by_parent.get(parent, self.default_bins)
            cells[rows] += bins.assign(values[rows]).to_numpy() - 1
        return cells


def _group_rows_by_cell(cells: CellIndices) -> dict[int, NDArray[np.intp]]:
    order = np.argsort(cells, kind="stable")
    groups = np.split(order, np.bincount(cells).cumsum())
    return {cell: rows for cell, rows in enumerate(groups) if len(rows)}


def parse_bin_specs(
    bins: int | Mapping[str, int], breaks: Mapping[str, Sequence[float]] | None
) -> list[BinSpec]:
    """Validate the `bins` and `breaks` of `RFM.from_frame`. Return a spec for each measure."""
    breaks = {} if breaks is None else breaks
    breaks = _check_measure_keys(breaks, "breaks", '{"frequency": [1, 2]}')
    if isinstance(bins, Mapping | list | tuple):
        example = '{"recency": 5, "frequency": 3, "monetary": 4}'
        bin_counts = _check_measure_keys(bins, "bins", example)
        conflicts = [measure for measure in bin_counts if measure in breaks]
        if conflicts:
            raise InputError(
                f"Give either bins or breaks for {format_list(conflicts)}, and not both."
            )
    else:
        bin_counts = dict.fromkeys(MEASURES, _check_bin_count(bins))

    specs: list[BinSpec] = []
    for measure in MEASURES:
        if measure in breaks:
            specs.append(_check_breaks(breaks[measure], measure))
        else:
            specs.append(_check_bin_count(bin_counts.get(measure, DEFAULT_BIN_COUNT)))
    return specs


def _check_measure_keys(value: object, parameter: str, example: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping) or not set(value) <= set(MEASURES):
        raise InputError(
            f"{parameter} must name the measures {format_list(MEASURES)}, but it is {value!r:.60}.",
            hint=f"Write it as in {parameter}={example}.",
        )
    return value


def _check_bin_count(value: object) -> int:
    bin_count = arguments.check_integer(value, "bins", minimum=1)
    if bin_count > MAX_BIN_COUNT:
        raise InputError(
            f"RFM takes at most {MAX_BIN_COUNT} bins a measure, and you gave {bin_count}."
        )
    return bin_count


def _check_breaks(value: Any, measure: str) -> FloatArray:
    try:
        breaks = np.atleast_1d(value)
    except ValueError:  # NumPy rejects a ragged list, such as [1, [2, 3]]
        breaks = np.empty(0)
    is_number_list = breaks.dtype.kind in "iuf" and breaks.ndim == 1 and len(breaks) > 0
    if not is_number_list or not np.isfinite(breaks).all() or (breaks[1:] <= breaks[:-1]).any():
        raise InputError(
            f"The breaks for {measure} must be increasing numbers, but they are {value!r:.60}.",
            hint="Give the upper end of each band but the last: [1, 2] makes the bands 1, 2, "
            "and 3 or more.",
        )
    _check_bin_count(len(breaks) + 1)
    return breaks.astype(float)
