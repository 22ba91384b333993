"""One student's numbers. Homework files and students know this object as `case`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from liftlab.validation.columns import mark_simulated
from liftlab.validation.errors import InputError


@dataclass(frozen=True, eq=False)
class VariantData:
    """A `table`, the `brief` shown above it, and other `numbers`, each also an attribute."""

    table: pd.DataFrame
    brief: str
    numbers: Mapping[str, Any]

    @classmethod
    def from_draw_result(cls, result: object, simulated: bool | None) -> "VariantData":
        """Wrap what a file's `draw` returned. If `simulated` is None, the table keeps its label."""
        if not isinstance(result, dict) or not isinstance(result.get("table"), pd.DataFrame):
            raise InputError(
                f"draw must return a dictionary with a pandas table, but returned {result!r:.60}.",
                hint='End it with return {"table": table}.',
            )
        numbers = dict(result)
        table = numbers.pop("table").copy()
        brief = str(numbers.pop("brief", ""))
        if simulated is not None:
            table.attrs.clear()
            mark_simulated(table, simulated)
        return cls(table, brief, numbers)

    def mask_values(self) -> "VariantData":
        """Return a copy with NaN for every value, for a student who has not entered an id."""
        table = pd.DataFrame(math.nan, self.table.index, self.table.columns)
        table.attrs = dict(self.table.attrs)
        return VariantData(table, "", dict.fromkeys(self.numbers, math.nan))

    def __getattr__(self, name: str) -> Any:
        # copy and pickle look up attributes before `numbers` is set, which must not recurse.
        if name not in vars(self).get("numbers", ()):
            raise AttributeError(f"This homework's numbers have none called {name!r}.")
        return self.numbers[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *map(str, self.numbers)]  # for tab completion
