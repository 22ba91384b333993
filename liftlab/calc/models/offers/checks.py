"""Checks that a model's predictors allow its arms to be compared."""

import numpy as np

from liftlab.calc.curves import balance
from liftlab.calc.curves.assignment import Assignment
from liftlab.calc.models.column_conversion import Array
from liftlab.calc.models.feature_data import FeatureData
from liftlab.calc.models.features import CategoricalFeature
from liftlab.validation.errors import InputError

_MAX_LEVELS = 100  # of a categorical predictor; rarer labels are pooled


def check_predictor_balance(data: FeatureData, assignment: Assignment) -> None:
    """Raise InputError if an arm differs in a predictor by more than chance explains."""
    for feature, values in zip(data.features, data.arrays, strict=True):
        is_ordered = not isinstance(feature, CategoricalFeature)
        levels = balance.bin_by_quantile(values) if is_ordered else _pool_rare_levels(values)
        counts = balance.count_levels(assignment, levels)
        arm = balance.find_imbalanced_arm(counts, is_ordered=is_ordered)
        if arm is not None:
            raise InputError(
                f"The groups are not comparable: {assignment.arm_names[arm]!r} differs from the "
                f"others in {feature.name!r}, by more than chance explains.",
                error_code=balance.IMBALANCE_ERROR_CODE,
                hint="If that was measured after the offer, leave it out of the predictors. If "
                "each segment was given the offers at random in its own shares, pass the column "
                "of segments as strata=. Otherwise the offers cannot be compared.",
            )


def check_strata_predictor(strata: str, data: FeatureData, assignment: Assignment) -> None:
    """Require that each arm's regressor can fit a separate mean to each stratum."""
    feature = next((feature for feature in data.features if feature.name == strata), None)
    if feature is None:
        raise InputError(
            f"strata is {strata!r}, which is not among the predictors, so the model would mistake "
            "differences between segments for effects.",
            hint=f"Add {strata!r} to predictors.",
        )
    stratum_count = len(assignment.cell_sizes)
    if stratum_count > 2 and not isinstance(feature, CategoricalFeature):
        raise InputError(
            f"strata is {strata!r}, whose {stratum_count} values are numbers, so the model would "
            "read them as amounts.",
            hint=f'Make them labels: customers[{strata!r}] = "segment " + '
            f"customers[{strata!r}].astype(str).",
        )


def _pool_rare_levels(codes: Array) -> Array:
    """Recode by descending frequency, with one last code for all beyond `_MAX_LEVELS`."""
    frequency_ranks = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
    return np.minimum(frequency_ranks, _MAX_LEVELS)[codes]
