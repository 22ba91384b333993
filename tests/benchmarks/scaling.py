"""Time the other public calls at two sizes, to check that their cost is about linear in rows."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import measure_peak_mib, simulate_scores, time_functions

import liftlab as ll
from liftlab.charts.rendering.figures import render_png

ROW_COUNTS = (100_000, 1_000_000)


def build_calls(row_count, directory):
    """Return the calls to time, by name."""
    bought, score = simulate_scores(row_count)
    rng = np.random.default_rng(1)
    rows = pd.DataFrame({"id": np.arange(row_count), "bought": bought, "score": score})
    rows["label"] = np.where(bought, "yes", "no")
    for name, upper_bound in ("last", 36), ("orders", 12), ("spent", 900), ("treated", 2):
        rows[name] = rng.integers(upper_bound, size=row_count)
    rows.to_csv(directory / "plain.csv", index=False)
    rows.to_csv(directory / "german.csv", index=False, sep=";", decimal=",")
    build_curve = ll.GainCurve.from_scores
    campaign = ll.Campaign(build_curve(bought, score), cost=1, margin=11)
    rfm_columns = {"recency": "last", "frequency": "orders", "monetary": "spent"}
    inputs = {
        "lists": (bought.tolist(), score.tolist()),
        "text labels": (rows["label"], rows["score"]),
        "float32": (bought, score.astype("float32")),
        "nullable types": (rows["bought"].astype("Int64"), rows["score"].astype("Float64")),
        "sorted input": (bought, np.sort(score)),
        "half buying": simulate_scores(row_count, response_rate=0.5),
    }
    curve_calls = {
        f"curve, {name}": partial(build_curve, *columns) for name, columns in inputs.items()
    }
    return curve_calls | {
        "curve with values": lambda: build_curve(bought, score, value=rows["spent"]),
        "auc": lambda: build_curve(bought, score).auc,
        "best plan": campaign.best,
        "profit interval": lambda: ll.profit_interval(campaign, row_count // 5),
        "honest profit": lambda: ll.honest_profit(campaign),
        "paired comparison": lambda: ll.gain_difference(bought, score, rows["spent"], 0.2),
        "independent RFM": lambda: ll.RFM.from_frame(rows, "bought", **rfm_columns).score(rows),
        "sequential RFM": lambda: ll.RFM.from_frame(
            rows, "bought", method="sequential", **rfm_columns
        ),
        "uplift table": lambda: ll.UpliftCurve.from_scores(bought, score, rows["treated"]).table(),
        "logistic model": lambda: ll.ScoringModel.from_frame(rows, "bought", ["score", "last"]),
        "find leaks": lambda: ll.find_leaks(rows, "bought"),
        "mailing list": lambda: ll.mailing_list(rows, "score", row_count // 5),
        "mailing list, tied": lambda: ll.mailing_list(rows, "last", row_count // 5),
        "gain chart": lambda: render_png(ll.charts.gain(campaign.curve).figure),
        "read CSV": lambda: ll.read_customers(directory / "plain.csv"),
        "read CSV, decimal commas": lambda: ll.read_customers(directory / "german.csv"),
        "(pandas.read_csv)": lambda: pd.read_csv(directory / "plain.csv"),
        "save a fifth as CSV": lambda: ll.save_list(
            rows[: row_count // 5], directory / "list.csv", overwrite=True
        ),
    }


def run():
    columns_by_call = {}
    with tempfile.TemporaryDirectory() as directory:
        for row_count in ROW_COUNTS:
            for name, call in build_calls(row_count, Path(directory)).items():
                milliseconds = 1000 * time_functions({name: call}, min_seconds=0.2)[name]
                column = f"{milliseconds:8.1f} ms {measure_peak_mib(call):5.0f} MiB"
                columns_by_call.setdefault(name, []).append(column)
    print(" " * 26 + "".join(f"{row_count:>16,} rows" for row_count in ROW_COUNTS))
    for name, columns in columns_by_call.items():
        print(f"{name:26}{''.join(columns)}")
