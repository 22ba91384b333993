"""Time a gain curve and `customers_from_orders` on 100 million DuckDB rows, in 1 GB of memory."""

import tempfile
import time

import duckdb

import liftlab as ll

SCORED_ROWS_QUERY = """
    select score, round(score, 3) as rounded, hash(i, 1) / 2 ** 64 < 0.18 * score as bought
    from (select i, hash(i) / 2 ** 64 as score from range(100000000) numbers(i))
"""
ORDERS_QUERY = """
    select hash(i) % 1000000 as customer,
        date '2024-01-01' + (hash(i, 1) % 731)::int as day,
        (hash(i, 2) % 10000) / 100 as amount
    from range(100000000) numbers(i)
"""


def benchmark_curves(database, directory):
    path = f"{directory}/rows.parquet"
    database.sql(SCORED_ROWS_QUERY).write_parquet(path)
    for score_column in "rounded", "score":
        start_time = time.perf_counter()
        curve = ll.GainCurve.from_frame(database.read_parquet(path), "bought", score_column)
        seconds = time.perf_counter() - start_time
        print(
            f"DuckDB, 1 GB cap, 100 million rows, {len(curve.line.x) - 1:,} groups returned: "
            f"{seconds:.1f} s; gain at 20% {curve.gain_at(0.2):.4f} (true 0.36)"
        )


def benchmark_orders(database, directory):
    path = f"{directory}/orders.parquet"
    database.sql(ORDERS_QUERY).write_parquet(path)
    orders = database.read_parquet(path)
    start_time = time.perf_counter()
    customers = ll.customers_from_orders(
        orders, "customer", "day", "amount", as_of="2025-09-30", until="2025-12-31"
    )
    seconds = time.perf_counter() - start_time
    print(
        f"DuckDB, 1 GB cap, 100 million orders, {len(customers):,} customers returned: "
        f"{seconds:.1f} s"
    )


def run():
    with tempfile.TemporaryDirectory() as directory:
        database = duckdb.connect(config={"memory_limit": "1GB", "temp_directory": directory})
        benchmark_curves(database, directory)
        benchmark_orders(database, directory)
