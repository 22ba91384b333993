"""Time the path from an input file to a saved list, against a pandas and scikit-learn script."""

import tempfile
from pathlib import Path
from string import ascii_uppercase

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from timing import print_comparison, time_functions

import liftlab as ll

ROW_COUNTS = (10_000, 1_000_000)
CATEGORY_COUNTS = {"region": 12, "channel": 4, "segment": 8, "gender": 2}


def simulate_customers(row_count, seed):
    """Simulate an id, eight numeric columns, four categorical columns and an outcome."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"customer_id": np.char.add("C", rng.permutation(row_count).astype(str))})
    for index in range(4):
        table[f"count_{index}"] = rng.poisson(3 + 10 * index, row_count)
        table[f"amount_{index}"] = rng.lognormal(3 + index, 1, row_count).round(2)
    for column, category_count in CATEGORY_COUNTS.items():
        categories = [f"{column} {letter}" for letter in ascii_uppercase[:category_count]]
        table[column] = rng.choice(categories, row_count)
    odds = np.exp(0.2 * table["count_0"] + (table["gender"] == "gender A") - 4)
    return table.assign(bought=(rng.random(row_count) < odds / (1 + odds)).astype(int))


def build_baseline_pipeline(predictors):
    numeric_columns = [name for name in predictors if name not in CATEGORY_COUNTS]
    preprocessor = make_column_transformer(
        (StandardScaler(), numeric_columns), (OneHotEncoder(), list(CATEGORY_COUNTS))
    )
    return make_pipeline(preprocessor, LogisticRegression())


def build_file_jobs(directory, row_count):
    """Return a (liftlab, baseline) pair of functions for each stage, by name."""
    rows = simulate_customers(row_count, 1)
    predictors = list(rows.columns[1:-1])
    clean_path = directory / "clean.csv"
    semicolon_path = directory / "semicolons.csv"
    output_path = directory / "list.csv"
    rows.to_csv(clean_path, index=False)
    rows.to_csv(semicolon_path, index=False, sep=";", decimal=",", encoding="utf-8-sig")

    def run_liftlab():
        table = ll.read_customers(clean_path)
        table["score"] = ll.ScoringModel.from_frame(table, "bought", predictors).score(table)
        ll.save_list(ll.mailing_list(table, "score", row_count // 10), output_path, overwrite=True)

    def run_baseline():
        table = pd.read_csv(clean_path)
        pipeline = build_baseline_pipeline(predictors).fit(table[predictors], table["bought"])
        table["score"] = pipeline.predict_proba(table[predictors])[:, 1]
        table.nlargest(row_count // 10, "score").to_csv(output_path, index=False)

    model = ll.ScoringModel.from_frame(rows, "bought", predictors)
    baseline_model = build_baseline_pipeline(predictors).fit(rows[predictors], rows["bought"])
    selected_rows = rows[: row_count // 10]
    return {
        "File to saved list": (run_liftlab, run_baseline),
        "Reading a clean file": (
            lambda: ll.read_customers(clean_path),
            lambda: pd.read_csv(clean_path),
        ),
        "Reading semicolons and decimal commas": (
            lambda: ll.read_customers(semicolon_path),
            lambda: pd.read_csv(semicolon_path, sep=";", decimal=","),
        ),
        "Fitting": (
            lambda: ll.ScoringModel.from_frame(rows, "bought", predictors),
            lambda: build_baseline_pipeline(predictors).fit(rows[predictors], rows["bought"]),
        ),
        "Scoring": (
            lambda: model.score(rows),
            lambda: baseline_model.predict_proba(rows[predictors]),
        ),
        "Saving a tenth as CSV": (
            lambda: ll.save_list(selected_rows, output_path, overwrite=True),
            lambda: selected_rows.to_csv(output_path, index=False),
        ),
    }


def build_orders_job(order_count):
    """Return the (liftlab, baseline) functions that aggregate orders into customers."""
    rng = np.random.default_rng(order_count)
    dates = (np.datetime64("2024-01-01") + rng.integers(0, 731, order_count)).astype("M8[us]")
    customer_ids = rng.integers(0, order_count // 10, order_count)
    amounts = rng.lognormal(3, 1, order_count).round(2)
    orders = pd.DataFrame({"customer": customer_ids, "date": dates, "amount": amounts})

    def run_liftlab():
        return ll.customers_from_orders(
            orders, "customer", "date", "amount", as_of="2025-09-30", until="2025-12-31"
        )

    def run_baseline():
        is_history = orders["date"] < "2025-10-01"
        later_spend = orders[~is_history].groupby("customer")["amount"].sum()
        history = orders[is_history].groupby("customer")
        features = history.agg(
            last=("date", "max"), orders=("amount", "size"), money=("amount", "sum")
        )
        return features.join(later_spend)

    return run_liftlab, run_baseline


def run():
    for row_count in ROW_COUNTS:
        with tempfile.TemporaryDirectory() as directory:
            jobs_by_name = build_file_jobs(Path(directory), row_count)
            jobs_by_name["Ten orders a row"] = build_orders_job(10 * row_count)
            for name, (run_liftlab, run_baseline) in jobs_by_name.items():
                durations = time_functions(
                    {"liftlab": run_liftlab, "script": run_baseline}, min_seconds=1
                )
                print_comparison(f"{name}, {row_count:,} rows", durations)
