"""The generator code and data file from which each student's numbers are drawn."""

import ast
import base64
import hashlib
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from liftlab.assessment.question import Question
from liftlab.calc.rng import make_rng
from liftlab.homework.assignment import Assignment
from liftlab.homework.variant_data import VariantData

DrawFunction = Callable[..., object]

# Changing any of these changes the version or the samples of homework that is already handed out.
_VERSION_DRAW_COUNT = 20
_VERSION_LENGTH = 6
_MIN_REJECTION_SAMPLING_RATIO = 20  # of the file's rows to the sample's rows


@dataclass(frozen=True)
class DataSource:
    """Generator code, a data file to sample, or both. Bundles store these fields by name."""

    code: str  # defines `draw`, unless it is empty
    simulated: bool | None  # None keeps the label of the drawn table
    rows: int = 0  # the size of each student's sample
    parquet: str = ""  # the data file, in Base64

    @cached_property
    def data(self) -> pd.DataFrame:
        return pd.read_parquet(io.BytesIO(base64.b64decode(self.parquet)))

    @cached_property
    def _draw_function(self) -> DrawFunction:
        namespace: dict[str, Any] = {"__name__": "__homework__"}
        exec(compile(self.code, "<draw>", "exec"), namespace)
        return namespace.get("draw") or _wrap_sample

    def draw(
        self, rng: np.random.RandomState, draw_function: DrawFunction | None = None
    ) -> VariantData:
        """Draw one variant with `draw_function`, by default the one that `code` defines."""
        draw_function = draw_function or self._draw_function
        result = draw_function(rng, self._sample_rows(rng)) if self.parquet else draw_function(rng)
        return VariantData.from_draw_result(result, self.simulated)

    def _sample_rows(self, rng: np.random.RandomState) -> pd.DataFrame:
        """Sample without replacement, and keep the file's row order."""
        row_count = len(self.data)
        if row_count < _MIN_REJECTION_SAMPLING_RATIO * self.rows:
            indices = np.sort(rng.permutation(row_count)[: self.rows])
        else:
            # Rejection sampling: shuffling a large file for each student would dominate grading.
            indices = np.empty(0, np.int64)
            while len(indices) < self.rows:
                candidates = rng.randint(row_count, size=self.rows - len(indices), dtype=np.int64)
                indices = np.union1d(indices, candidates)
        return self.data.iloc[indices].reset_index(drop=True)

    @cached_property
    def version(self) -> str:
        """A hash that changes with the numbers, but not with the wording.

        The student's machine computes it too, so a machine that draws other numbers is detected.
        """
        constants = [
            node.value
            for node in ast.walk(ast.parse(self.code))
            if isinstance(node, ast.Constant) and isinstance(node.value, int | float)
        ]
        hash_inputs = [repr(sorted(constants))]
        if self.parquet:
            hash_inputs.append(_serialize_table(self.data))
        for draw_index in range(_VERSION_DRAW_COUNT):
            hash_inputs.append(serialize_numbers(self.draw(make_rng("version", draw_index))))
        return hashlib.sha256("\n".join(hash_inputs).encode()).hexdigest()[:_VERSION_LENGTH]

    def build_assignment(
        self, name: str, questions: Sequence[Question], *, versioned: bool = True
    ) -> Assignment:
        """If `versioned`, append `version` to `name`, so answers on other data are never graded."""
        full_name = f"{name}-{self.version}" if versioned else name
        return Assignment(full_name, self.draw, questions)


def _wrap_sample(_rng: np.random.RandomState, table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The default `draw` of a homework file that has only `DATA`."""
    return {"table": table}


def serialize_numbers(variant_data: VariantData) -> str:
    """Return every number of a variant as text, for hashing and comparison."""
    named_numbers = [
        f"{name} {_serialize_table(pd.DataFrame(np.ravel(value)))}"
        for name, value in sorted(variant_data.numbers.items())
    ]
    brief_numbers = re.findall(r"\d+", variant_data.brief)
    return " ".join([_serialize_table(variant_data.table), *named_numbers, *brief_numbers])


def _serialize_table(table: pd.DataFrame) -> str:
    # Eight significant digits, because the last digits of a float may differ between machines.
    return table.to_csv(float_format="%.8g", lineterminator="\n")
