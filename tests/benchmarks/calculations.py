"""Time gains tables, curves and confidence bands against baseline implementations."""

from functools import partial
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve
from timing import (
    TIED_SCORE_COUNT,
    measure_peak_mib,
    print_comparison,
    simulate_scores,
    time_functions,
)

import liftlab as ll

ROW_COUNTS = (1_000, 200_000, 10_000_000)


def build_pandas_table(bought, score):
    deciles = pd.qcut(score, 10, labels=False, duplicates="drop")
    table = pd.Series(bought).groupby(deciles).agg(["size", "sum"])[::-1]
    return table.assign(gain=table["sum"].cumsum() / table["sum"].sum())


def get_table_builders(bought, score):
    builders = {
        "liftlab": lambda: ll.GainCurve.from_scores(bought, score).table(),
        "pandas": partial(build_pandas_table, bought, score),
    }
    if find_spec("kds"):
        builders["kds"] = partial(
            import_module("kds").metrics.decile_table, bought, score, labels=False
        )
    if find_spec("pyrsm"):
        frame = import_module("polars").DataFrame({"bought": bought, "score": score})
        gains_tab = import_module("pyrsm.model.perf").gains_tab
        builders["pyrsm"] = partial(gains_tab, frame, "bought", 1, "score")
    return builders


def bootstrap_gain_band(bought, score, depths):
    """The baseline for a 95% band: a percentile bootstrap over rows."""
    rng = np.random.default_rng(0)
    row_count = len(score)
    # Sorting once, and not in each resample, keeps the baseline competitive.
    ranked_outcomes = bought[np.argsort(-score)]
    depth_indexes = (depths * (row_count - 1)).astype(int)
    gains = []
    for _ in range(1_000):
        sample_indexes = np.sort(rng.integers(row_count, size=row_count))
        cumulative_buyers = ranked_outcomes[sample_indexes].cumsum()
        gains.append(cumulative_buyers[depth_indexes] / cumulative_buyers[-1])
    return np.quantile(gains, [0.025, 0.975], axis=0)


def get_curve_builders(bought, score, weights=None):
    return {
        "liftlab": partial(ll.GainCurve.from_scores, bought, score, weights=weights),
        "roc_curve": partial(roc_curve, bought, score, sample_weight=weights),
    }


def benchmark_tables_and_curves(row_count, has_ties):
    bought, score = simulate_scores(row_count, has_ties)
    score_description = f"{TIED_SCORE_COUNT} tied" if has_ties else "distinct"
    description = f"{row_count:,} rows, {score_description} scores"
    print_comparison(f"Table, {description}", time_functions(get_table_builders(bought, score)))
    if row_count == min(ROW_COUNTS):
        return

    builders = get_curve_builders(bought, score)
    print_comparison(f"Curve, {description}", time_functions(builders))
    if row_count == max(ROW_COUNTS) and not has_ties:
        liftlab_mib = measure_peak_mib(builders["liftlab"])
        baseline_mib = measure_peak_mib(builders["roc_curve"])
        print(f"Peak memory: {liftlab_mib:.0f} MiB; roc_curve {baseline_mib:.0f} MiB")

    weights = np.random.default_rng(0).random(row_count)
    print_comparison(
        f"Weighted curve, {description}", time_functions(get_curve_builders(bought, score, weights))
    )


def benchmark_band(row_count):
    bought, score = simulate_scores(row_count)
    depths = np.linspace(0, 1, 21)
    builders = {
        "liftlab": lambda: ll.gain_interval(ll.GainCurve.from_scores(bought, score), depths),
        "resampling rows": partial(bootstrap_gain_band, bought, score, depths),
    }
    print_comparison(f"Band, {row_count:,} rows", time_functions(builders))


def run():
    for row_count in ROW_COUNTS:
        for has_ties in False, True:
            benchmark_tables_and_curves(row_count, has_ties)
    benchmark_band(50_000)
