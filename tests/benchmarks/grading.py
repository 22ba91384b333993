"""Time the `liftlab grade` process on a Canvas download of simulated submissions."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

import pandas as pd

from liftlab.assessment.working import Working
from liftlab.exercises import Homework
from liftlab.homework.answer_sheet import RECORD_MIME_TYPE

STUDENT_COUNT = 1000
NOTEBOOK_DIRECTORY = Path(__file__).parents[2] / "notebooks"
# The remaining 75% of answers are correct.
KNOWN_MISTAKE_SHARE = 0.15
RANDOM_ERROR_SHARE = 0.1


def simulate_answer(key: Working, rng):
    """Return a correct or incorrect answer, to four significant digits."""
    draw = rng.random()
    if draw < KNOWN_MISTAKE_SHARE:
        answer = rng.choice([mistaken_key.expected for _, mistaken_key in key.iter_mistakes()])
    elif draw > 1 - RANDOM_ERROR_SHARE:
        answer = key.expected * rng.uniform(0.5, 1.5)
    else:
        answer = key.expected
    return float(f"{answer:.4g}")


def build_submission(assignment_name, student_id, rng):
    """Return the JSON of a completed homework notebook."""
    notebook = json.loads((NOTEBOOK_DIRECTORY / f"homework_{assignment_name}.ipynb").read_bytes())
    homework = Homework(assignment_name, student_id)
    numbers_by_cell_id = {
        f"answer-{question.id}": number
        for number, question in enumerate(homework.questions, start=1)
    }
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"]).replace('student=""', f'student="{student_id}"')
        number = numbers_by_cell_id.get(cell["id"])
        if number is None:
            continue
        answer = simulate_answer(homework.get_key(number), rng)
        cell["source"] = cell["source"].replace("...", str(answer))
        feedback = homework.record(number, answer)
        # In a kernel, `record` adds the cell source itself.
        feedback.data[RECORD_MIME_TYPE]["source"] = cell["source"]
        cell["outputs"] = [{"output_type": "display_data", "data": feedback._repr_mimebundle_()}]
    return json.dumps(notebook)


def write_canvas_files(assignment_name, directory):
    """Write the submissions to download.zip, and the roster to export.csv."""
    rng = random.Random(0)
    roster_lines = ["Student,ID,SIS Login ID,Section,Homework (1)", "Points Possible,,,,6"]
    with zipfile.ZipFile(directory / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for canvas_id in range(1, STUDENT_COUNT + 1):
            student_id = f"s{canvas_id}"
            submission = build_submission(assignment_name, student_id, rng)
            archive.writestr(f"student_{canvas_id}_{canvas_id}_homework.ipynb", submission)
            roster_lines.append(f"Student {canvas_id},{canvas_id},{student_id},A,")
    (directory / "export.csv").write_text("\n".join(roster_lines))


def get_child_cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def benchmark_grading(assignment_name, directory):
    write_canvas_files(assignment_name, directory)
    command = [sys.executable, "-m", "liftlab", "grade", directory / "download.zip"]
    command += ["--roster", directory / "export.csv"]
    start_cpu_seconds = get_child_cpu_seconds()
    start_time = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    seconds = time.perf_counter() - start_time
    cpu_seconds = get_child_cpu_seconds() - start_cpu_seconds
    gradebook = pd.read_csv(directory / "download-grades" / "gradebook.csv")
    print(
        f"liftlab grade, {STUDENT_COUNT:,} of {assignment_name}: "
        f"{seconds:.1f} s, {cpu_seconds:.1f} s of CPU; "
        f"mean score {gradebook['score'].mean():.1f} of 6; {dict(Counter(gradebook['status']))}"
    )


def run():
    for assignment_name in "targeting", "profit":
        with tempfile.TemporaryDirectory() as directory:
            benchmark_grading(assignment_name, Path(directory))
