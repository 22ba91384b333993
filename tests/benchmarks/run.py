"""Time liftlab against baselines. A ratio above 1 means that liftlab is faster.

python tests/benchmarks/run.py [BENCHMARK ...]
"""

import sys
from importlib import import_module
from pathlib import Path

BENCHMARKS = (
    "end_to_end",
    "wizard",
    "calculations",
    "sliders",
    "startup",
    "scaling",
    "warehouse",
    "grading",
)


def main(names):
    for name in names:
        if name not in BENCHMARKS:
            sys.exit(f"Unknown benchmark {name!r}. Choose from {', '.join(BENCHMARKS)}.")
    # Some benchmarks import page objects from the `tests` package.
    sys.path.append(str(Path(__file__).parents[2]))
    for name in names or BENCHMARKS:
        import_module(name).run()


if __name__ == "__main__":
    main(sys.argv[1:])
