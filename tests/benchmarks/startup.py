"""Time `import liftlab`, and Run All in a fresh kernel."""

import compileall
import subprocess
import sys
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from timing import print_comparison, time_functions

ROOT = Path(__file__).parents[2]
BASELINE_SOURCE = (
    "import pandas as pd\nimport matplotlib.pyplot as plt\npd.Series([1, 3, 2]).plot();"
)


def execute_notebook(notebook):
    NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute()


def run():
    # Compile to bytecode as an installation does, since the baseline, pandas, is compiled too.
    compileall.compile_dir(ROOT / "liftlab", quiet=1)
    imports = {
        name: partial(subprocess.check_call, [sys.executable, "-c", f"import {name}"])
        for name in ("liftlab", "pandas")
    }
    print_comparison("Import", time_functions(imports, min_rounds=9))
    baseline = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(BASELINE_SOURCE)])
    for path in sorted((ROOT / "notebooks").glob("0[1-7]*.ipynb")):
        lesson = nbformat.read(path, 4)
        functions = {
            "lesson": partial(execute_notebook, lesson),
            "one bare chart": partial(execute_notebook, baseline),
        }
        print_comparison(f"Run All, {path.stem}", time_functions(functions))
