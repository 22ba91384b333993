"""The RFM model: response rates of recency, frequency and monetary cells."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liftlab.calc.curves.training_scores import TRAINING_SCORES
from liftlab.calc.models.column_conversion import Array, Unit, check_unit, infer_unit
from liftlab.calc.models.customer_ids import iter_repeated_id_columns
from liftlab.calc.models.dates import (
    DateAligner,
    DateLike,
    check_no_future_dates,
    parse_as_of,
    to_day_numbers,
)
from liftlab.calc.models.drift import check_scale, estimate_scale
from liftlab.calc.models.rfm_binning import (
    DEFAULT_BIN_COUNT,
    MEASURES,
    CellIndices,
    MeasureBinner,
    parse_bin_specs,
)
from liftlab.calc.models.table_checks import check_customer_table
from liftlab.validation import arguments, columns, outcomes
from liftlab.validation.arguments import ScoreDirection
from liftlab.validation.errors import InputError

RFMMethod = Literal["independent", "sequential"]

_OUTCOME_HINT = 'Name the column that says who bought: ll.RFM.from_frame(customers, "bought", …).'


@dataclass(frozen=True, eq=False)
class _Measure:
    """What the recency, frequency or monetary column held in training, and its bins."""

    column_name: str
    unit: Unit
    scale: float
    binner: MeasureBinner


@dataclass(frozen=True, eq=False)
class RFM:
    """A model that groups customers into cells by recency, frequency and money spent.

    Each customer's score is the response rate of their cell. Build one with `RFM.from_frame`.

    Attributes
    ----------
    customer_counts, buyer_counts : array
        The training customers and buyers in each cell. The three axes are the recency, frequency
        and monetary bins, counted from 0. `buyer_counts` is None without an outcome.
    simulated : bool
        Whether the training data is marked as simulated.

    Examples
    --------
    >>> import pandas as pd
    >>> past = pd.DataFrame(dict(r=[1, 1, 9, 9], f=[5, 5, 1, 1], m=[80, 80, 20, 20]))
    >>> past["buyer"] = [1, 0, 0, 0]
    >>> rfm = ll.RFM.from_frame(past, "buyer", recency="r", frequency="f", monetary="m", bins=2)
    >>> rfm
    RFM(2 cells, learnt on 4 customers)
    """

    customer_counts: NDArray[np.int64]
    buyer_counts: NDArray[np.int64] | None
    simulated: bool
    _measures: Sequence[_Measure]
    _recency_aligner: DateAligner | None  # None if recency is an elapsed time, not a date

    @classmethod
    def from_frame(
        cls,
        customers: pd.DataFrame,
        outcome: str | None = None,
        *,
        recency: str,
        frequency: str,
        monetary: str,
        bins: int | Mapping[str, int] = DEFAULT_BIN_COUNT,
        breaks: Mapping[str, Sequence[float]] | None = None,
        method: RFMMethod = "independent",
        positive: object = None,
        as_of: DateLike | None = None,
    ) -> Self:
        """Fit the cells, and the response rate of each, on a past mailing.

        Parameters
        ----------
        customers : DataFrame
            Past customers, one in each row.
        outcome : str, optional
            The name of the column that says who bought. Without it, the model has cells and
            their sizes, but no response rates or scores.
        recency : str
            The name of the column with the time since the last purchase, or its date.
        frequency : str
            The name of the column with the number of purchases.
        monetary : str
            The name of the column with the money spent.
        bins : int or dict, default 5
            The number of bins for each measure, 20 at most. Bin 1 is the best. Tied customers
            stay together, as in deciles. For a different number for each measure, write
            {"recency": 5, "frequency": 3, "monetary": 4}.
        breaks : dict, optional
            Your own bands, instead of `bins`, for the measures that you name. Each break is the
            upper end of a band, inclusive: {"frequency": [1, 2]} makes 1, 2, and 3 or more.
            Bin 1 is still the best, here 3 or more. For dates, give days before `as_of`.
        method : {"independent", "sequential"}, default "independent"
            "independent" bins each measure over all customers. "sequential" bins frequency within
            each recency bin, and money within both.
        positive : label, optional
            The label that means bought, if it is not 1, True or "yes".
        as_of : str or date, optional
            The day that the table describes, such as "2025-03-31". Dates count back from it.

        Returns
        -------
        RFM
            The fitted model, with `.score(customers)`, `.cells(customers)` and `.table()`.

        Examples
        --------
        >>> import pandas as pd
        >>> past = pd.DataFrame(dict(r=[1, 1, 9, 9], f=[5, 5, 1, 1], m=[80, 80, 20, 20]))
        >>> past["buyer"] = [1, 0, 0, 0]
        >>> rfm = ll.RFM.from_frame(past, "buyer", recency="r", frequency="f", monetary="m", bins=2)
        >>> rfm.table()["buyers"].tolist()
        [1, 0]
        """
        column_names = [recency, frequency, monetary]
        arrays = _read_measures(customers, column_names)
        bought = None
        if outcome is not None:
            columns.require_columns(customers.columns, outcome)
            bought = outcomes.to_positive_mask(customers[outcome], positive)
        elif positive is not None:
            raise InputError(
                f"positive is {positive!r:.60}, but there is no outcome.", hint=_OUTCOME_HINT
            )
        arguments.check_choice(method, "method", get_args(RFMMethod))
        specs = parse_bin_specs(bins, breaks)
        as_of_day = parse_as_of(as_of)
        recency_aligner = None
        if infer_unit(customers[recency]) == "dates":
            check_no_future_dates(arrays[0], as_of_day, recency)
            recency_aligner = DateAligner.from_days(recency, arrays[0], as_of_day)

        measures = []
        cells = np.zeros(len(customers), dtype=np.int16)
        for role, name, values, spec in zip(MEASURES, column_names, arrays, specs, strict=True):
            is_recency = role == "recency"
            best: ScoreDirection = "low" if is_recency and not recency_aligner else "high"
            if isinstance(spec, int):
                parent_cells = cells if method == "sequential" and not is_recency else None
                binner = MeasureBinner.from_quantiles(values, spec, best, parent_cells)
            elif is_recency and recency_aligner:
                binner = MeasureBinner.from_date_breaks(spec, as_of_day)
            else:
                _check_numeric_for_breaks(customers[name])
                binner = MeasureBinner.from_breaks(spec, values.dtype, best)
            cells = binner.subdivide_cells(cells, values)
            unit = infer_unit(customers[name])
            measures.append(_Measure(name, unit, estimate_scale(values), binner))

        shape = [measure.binner.bin_count for measure in measures]
        customer_counts = np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
        simulated = columns.is_simulated(customers)
        if bought is None:
            return cls(customer_counts, None, simulated, measures, recency_aligner)
        buyer_counts = np.bincount(cells[bought], minlength=math.prod(shape)).reshape(shape)
        model = cls(customer_counts, buyer_counts, simulated, measures, recency_aligner)
        scores = model._compute_cell_rates()[cells]
        TRAINING_SCORES.record_model("probability", scores[bought], scores[~bought])
        return model

    def cells(self, customers: pd.DataFrame, *, as_of: DateLike | None = None) -> pd.Series:
        """Find each customer's cell. "111" is the most recent, most frequent and highest spending.

        Parameters
        ----------
        customers : DataFrame
            A table, old or new, with the three columns that the model was fitted on.
        as_of : str or date, optional
            The day that this table describes, such as "2025-03-31". It is needed when the dates
            are from another period than the training data. Give `from_frame` its own too.

        Returns
        -------
        Series
            Cell labels. With 10 bins or more they have dashes, as in "1-10-3".

        Examples
        --------
        >>> import pandas as pd
        >>> past = pd.DataFrame(dict(r=[1, 1, 9, 9], f=[5, 5, 1, 1], m=[80, 80, 20, 20]))
        >>> past["buyer"] = [1, 0, 0, 0]
        >>> rfm = ll.RFM.from_frame(past, "buyer", recency="r", frequency="f", monetary="m", bins=2)
        >>> rfm.cells(past).tolist()
        ['111', '111', '222', '222']
        """
        labels = self._build_cell_labels()[self._assign_cells(customers, as_of)]
        return pd.Series(labels, index=customers.index, name="cell")

    def score(self, customers: pd.DataFrame, *, as_of: DateLike | None = None) -> pd.Series:
        """Give each customer the response rate that their cell had in training.

        Parameters
        ----------
        customers : DataFrame
            A table, old or new, with the three columns that the model was fitted on.
        as_of : str or date, optional
            The day that this table describes, such as "2025-03-31". It is needed when the dates
            are from another period than the training data. Give `from_frame` its own too.

        Returns
        -------
        Series
            Response rates, as fractions. A cell that was empty takes the rate of its recency and
            frequency, or failing that of its recency alone, or else of all the customers.

        Examples
        --------
        >>> import pandas as pd
        >>> past = pd.DataFrame(dict(r=[1, 1, 9, 9], f=[5, 5, 1, 1], m=[80, 80, 20, 20]))
        >>> past["buyer"] = [1, 0, 0, 0]
        >>> rfm = ll.RFM.from_frame(past, "buyer", recency="r", frequency="f", monetary="m", bins=2)
        >>> rfm.score(past).tolist()
        [0.5, 0.5, 0.0, 0.0]
        """
        scores = self._compute_cell_rates()[self._assign_cells(customers, as_of)]
        return pd.Series(scores, index=customers.index, name="score")

    def table(self) -> pd.DataFrame:
        """List the cells that had customers in the past mailing.

        Returns
        -------
        DataFrame
            Each cell's `customers` and, with an outcome, `buyers` and `response_rate` (a fraction).

        Examples
        --------
        >>> import pandas as pd
        >>> past = pd.DataFrame(dict(r=[1, 1, 9, 9], f=[5, 5, 1, 1], m=[80, 80, 20, 20]))
        >>> past["buyer"] = [1, 0, 0, 0]
        >>> rfm = ll.RFM.from_frame(past, "buyer", recency="r", frequency="f", monetary="m", bins=2)
        >>> rfm.table()["response_rate"].to_dict()
        {'111': 0.5, '222': 0.0}
        """
        occupied_cells = np.flatnonzero(self.customer_counts)
        table = pd.DataFrame(
            {"customers": self.customer_counts.ravel()[occupied_cells]},
            index=pd.Index(self._build_cell_labels()[occupied_cells], name="cell"),
        )
        if self.buyer_counts is not None:
            table["buyers"] = self.buyer_counts.ravel()[occupied_cells]
            table["response_rate"] = table["buyers"] / table["customers"]
        return columns.mark_simulated(table, self.simulated)

    def _compute_cell_rates(self) -> columns.FloatArray:
        """Return the response rate of each cell index."""
        if self.buyer_counts is None:
            raise InputError(
                "A score is a cell's response rate, which needs an outcome. This RFM model was "
                "fitted without one.",
                hint=_OUTCOME_HINT,
            )
        rates = np.zeros(self.customer_counts.shape)
        # From coarsest to finest: each level overwrites the rates wherever it has customers.
        for pooled_axes in [(0, 1, 2), (1, 2), (2,), ()]:
            customer_counts = self.customer_counts.sum(pooled_axes, keepdims=True)
            buyer_counts = self.buyer_counts.sum(pooled_axes, keepdims=True)
            np.divide(buyer_counts, customer_counts, out=rates, where=customer_counts > 0)
        return rates.ravel()

    def _assign_cells(self, customers: pd.DataFrame, as_of: DateLike | None) -> CellIndices:
        """Check `customers` for drift, and return each row's cell index."""
        arrays = _read_measures(customers, [measure.column_name for measure in self._measures])
        as_of_day = parse_as_of(as_of)
        for measure, values in zip(self._measures, arrays, strict=True):
            check_unit(customers[measure.column_name], measure.unit)
            check_scale(measure.column_name, values, measure.scale)
        if self._recency_aligner:
            arrays[0] = self._recency_aligner.align_days(arrays[0], as_of_day)
        cells = np.zeros(len(customers), dtype=np.int16)
        for measure, values in zip(self._measures, arrays, strict=True):
            cells = measure.binner.subdivide_cells(cells, values)
        return cells

    def _build_cell_labels(self) -> Array:
        """Return the label of each cell index."""
        shape = self.customer_counts.shape
        separator = "" if max(shape) < 10 else "-"  # two-digit bin numbers would be ambiguous
        labels = [separator.join(str(index + 1) for index in cell) for cell in np.ndindex(shape)]
        return np.array(labels, dtype=object)

    def __repr__(self) -> str:
        cell_count = np.count_nonzero(self.customer_counts)
        return f"RFM({cell_count:,} cells, learnt on {self.customer_counts.sum():,} customers)"


def _read_measures(customers: pd.DataFrame, column_names: Sequence[str]) -> list[Array]:
    """Validate `customers`, and return its recency, frequency and monetary columns as numbers."""
    check_customer_table(customers, *column_names)
    _check_unique_customers(customers, column_names)
    arrays = []
    for role, name in zip(MEASURES, column_names, strict=True):
        column = customers[name]
        if columns.is_date_column(column) and column.notna().all():
            arrays.append(to_day_numbers(column))
        else:
            arrays.append(columns.to_score_array(column, f"{role} column"))
    return arrays


def _check_unique_customers(customers: pd.DataFrame, measure_names: Sequence[str]) -> None:
    """Raise InputError if a column or index level of customer ids has duplicates."""
    ids = next(iter_repeated_id_columns(customers, measure_names), None)
    if ids is not None:
        raise InputError(
            f"{ids.name!r} has duplicates, such as {ids[ids.duplicated()].iloc[0]}, so this looks "
            "like a row for each order. RFM needs a row for each customer: their last date, their "
            "number of orders and their total spent.",
            error_code="orders",
            hint="Aggregate the orders with ll.customers_from_orders(orders, "
            f"customer={ids.name!r}, …). If each row is a different customer, drop that column.",
        )


def _check_numeric_for_breaks(column: pd.Series) -> None:
    if columns.is_date_column(column) or isinstance(column.dtype, pd.CategoricalDtype):
        raise InputError(
            f"breaks needs a column of numbers, but {column.name!r} holds dates or categories.",
            hint="Give it as numbers, or leave it out of breaks.",
        )
