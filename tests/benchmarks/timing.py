"""Timing, memory measurement and simulated data that the benchmarks share."""

import time
import tracemalloc
from statistics import median

import numpy as np

TIED_SCORE_COUNT = 18


def time_functions(functions, min_seconds=2.0, min_rounds=3):
    """Return each function's median duration in seconds, by name.

    After one warm-up round, runs at least `min_rounds` rounds, and until `min_seconds` have
    passed. The calls are interleaved, so that system load affects all functions alike.
    """
    durations = {name: [] for name in functions}
    deadline = time.perf_counter() + min_seconds
    round_count = 0
    while round_count <= min_rounds or time.perf_counter() < deadline:
        for name, function in functions.items():
            start_time = time.perf_counter()
            function()
            durations[name].append(time.perf_counter() - start_time)
        round_count += 1
    return {name: median(samples[1:]) for name, samples in durations.items()}


def print_comparison(title, durations):
    """Print the first of `durations`, which is liftlab's, and each baseline's ratio to it."""
    (_, liftlab_seconds), *baselines = durations.items()
    comparisons = "; ".join(
        f"{name} {1000 * seconds:,.1f} ms ({seconds / liftlab_seconds:.2f}x)"
        for name, seconds in baselines
    )
    print(f"{title}: {1000 * liftlab_seconds:,.2f} ms; {comparisons}", flush=True)


def measure_peak_mib(function):
    """Return the peak memory that `function` allocates, in MiB."""
    tracemalloc.start()
    function()
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak_bytes / 2**20


def simulate_scores(row_count, has_ties=False, response_rate=0.09):
    """Return outcomes and scores. The probability of buying is proportional to the score."""
    rng = np.random.default_rng(row_count)
    score = rng.random(row_count)
    bought = (rng.random(row_count) < 2 * response_rate * score).astype(np.int64)
    if has_ties:
        score = np.floor(TIED_SCORE_COUNT * score)
    return bought, score
