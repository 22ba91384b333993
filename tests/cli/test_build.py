"""An instructor's own homework, from the starter file to a graded notebook."""

import ast
import base64
import json
import re
import zlib

import nbformat
import pandas as pd
import pytest
from scipy.stats import chisquare

from liftlab.calc.rng import make_rng
from liftlab.cli import main
from liftlab.course.catalog import load_assignment
from liftlab.grading import submission
from liftlab.homework import bundle
from liftlab.homework.answer_sheet import RECORD_MIME_TYPE, AnswerSheet
from liftlab.validation.errors import InputError

HOMEWORK_WITH_DATA_FILE = """
from liftlab.exercises.authoring import Given, Question, Step, Working
NAME, DATA, COLUMNS, ROWS = "gifts", "gifts.csv", ["town", "gift"], 80
def mean(case):
    total = Given("the total", case.table["gift"].sum(), "money")
    return Working(0.6, total=total, mean=Step("the mean", "total / 80", "money"))
QUESTIONS = [Question("mean", "The mean gift?", mean, "Divide.", "answer = table.gift.mean()")]
"""
WRITTEN_ANSWER = "Mail only the best three groups."
PLACEHOLDER_ANSWERS = [1, 2, "a", WRITTEN_ANSWER]


@pytest.fixture
def homework_path(tmp_path):
    path = tmp_path / "Week 3.py"
    assert main(["new-homework", str(path)]) == 0
    return path


def replace_in_file(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def run_build(homework_path, *options):
    return main(["build", str(homework_path), "--ids", "20", *options])


def run_setup_cell(homework_path, student_id):
    """Return the built notebook, and the namespace after its first cell runs for `student_id`."""
    notebook = nbformat.read(homework_path.with_suffix(".ipynb"), as_version=4)
    cell = next(cell for cell in notebook.cells if cell.cell_type == "code")
    cell.source = cell.source.replace('student=""', f'student="{student_id}"')
    namespace = {}
    exec(cell.source, namespace)
    return notebook, namespace


def open_homework(homework_path, student_id) -> AnswerSheet:
    _, namespace = run_setup_cell(homework_path, student_id)
    return namespace["hw"]


def extract_student_visible_text(homework_path):
    """Return the built notebook as JSON, with its assignment bundle decompressed."""
    notebook, namespace = run_setup_cell(homework_path, "")
    encoded_bundle = namespace["handout"]
    bundle_text = zlib.decompress(base64.b64decode(encoded_bundle.partition(":")[2])).decode()
    notebook.cells[2].source = notebook.cells[2].source.replace(encoded_bundle, "")
    return json.dumps(notebook, ensure_ascii=False) + bundle_text


def write_submission(homework_path, student_id, answers):
    notebook, namespace = run_setup_cell(homework_path, student_id)
    answer_cells = [cell for cell in notebook.cells if cell.id.startswith("answer-")]
    for number, (cell, answer) in enumerate(zip(answer_cells, answers, strict=True), start=1):
        cell.source = f"hw.record({number}, {answer!r})"
        mime_bundle = eval(cell.source, namespace).data
        cell.outputs = [nbformat.v4.new_output("display_data", mime_bundle)]
    submission_path = homework_path.with_name("submission.ipynb")
    nbformat.write(notebook, submission_path)
    return submission_path


def load_submission(submission_path, homework_path):
    assignment = load_assignment(str(homework_path))
    notebook = json.loads(submission_path.read_bytes())
    return submission.read_submission(notebook, {assignment.name: assignment})


def test_starter_is_built_answered_and_graded(homework_path):
    assert run_build(homework_path) == 0
    homework = open_homework(homework_path, "ab1")
    _, other_namespace = run_setup_cell(homework_path, "ab2")
    assert not homework.table.equals(other_namespace["table"])
    customers, buyers = homework.table.loc[1].tolist()
    total_customers, total_buyers = homework.table.sum().tolist()
    lift = 100 * buyers / customers / (total_buyers / total_customers)
    profit = float(buyers * homework.case.margin - customers * homework.case.cost)
    answers = [lift, profit, "a", WRITTEN_ANSWER]

    loaded = load_submission(write_submission(homework_path, "ab1", answers), homework_path)

    assert list(loaded.answers.values()) == answers
    assert loaded.review_reasons == []
    assert loaded.answer_sheet.get_key(1).grade_answer(lift).status == "right"
    assert loaded.answer_sheet.get_key(2).grade_answer(profit).status == "right"
    assert homework.record(1, 5).data[RECORD_MIME_TYPE]["format"] == 1
    for number, invalid_answer in enumerate([[1, 2], "5%", "z", 3], start=1):
        assert homework.record(number, invalid_answer).heading == "This cannot be marked."


def test_notebook_contains_no_private_code_or_answers(homework_path):
    helpers = 'SECRET = 7\ndef _size():\n    "SECRET"\n    return 1800\ndef SECRET_helper(): ...\n'
    for old, new in [
        ("Students get this code", "SECRET in a docstring"),
        ("    customers = rng", "    top_lift = _size()  # SECRET\n    customers = rng"),
        ("1800, 2200, 5", "top_lift, 2200, 5"),
        ("def draw(", f"{helpers}def draw("),
    ]:
        replace_in_file(homework_path, old, new)
    assert run_build(homework_path) == 0

    visible_text = extract_student_visible_text(homework_path)
    assert "def _size" in visible_text
    assert "Did mailing group 4" in visible_text
    private_texts = ["SECRET", "def top_lift", "rate / overall", "catalogues only", "Its sales"]
    private_texts += ["rates[", "Working"]
    private_texts += [question.why for question in load_assignment(str(homework_path)).questions]
    assert [text for text in private_texts if text in visible_text] == []
    homework = open_homework(homework_path, "ab1")
    assert pd.isna(homework.get_key(1).expected).all()
    assert homework.get_key(3).right == ""


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ('"buyers / customers"', '"buyers / (customers - customers)"', "missing or infinite"),
        ("case.margin, ", "case.price, ", r"Question 2 .* Line \d+ stopped .*'price'"),
        ('"100 * rate / overall"', '"100 * rate / rate"', "Everyone has the same answer, 100"),
        ('"buyers * cost"', '"(customers + 1) * cost"', "would be accepted for 20 of 20"),
        ('"buyers * cost"', '"cost * customers"', "would be accepted for 20 of 20"),
        ('"buyers * cost"', '"byers * cost"', "name 'byers' is not defined"),
        ('"buyers * cost"', '"buyers.sun()"', "cannot be worked out"),
        ("100 * rates[1]", "100 * rates[2]", "Question 1 .* Its code gives"),
        ("100 * rates[1]", "100 * rats[1]", "Its code fails"),
        ("3,  # how", "0.01,  # how", "three significant figures"),
        ('"a" if pays', '"c" if True', "must be one of a, b"),
        ('"advice"', '"top-lift"', "Two questions have the id"),
        ("points=2", "points=0", "points above zero"),
        ("rng.randint(1800", "np.random.randint(1800", "other numbers each time"),
        ("    return {", "    top_lift\n    return {", "both draw and the questions use top_lift"),
        ("    return {", "    open(__file__).close()\n    return {", "draw needs a file"),
        ('"cost": cost}', '"cost": cost, "x": table.buyers[1] * margin - customers[0] * cost}',
         "draw returns its answer as 'x'"),
        ("QUESTIONS = [", "QUESTIONS = [[", r"Python cannot read line \d+"),
    ],
)  # fmt: skip
def test_invalid_homework_is_reported_and_not_built(
    homework_path, capsys, old, new, expected_message
):
    replace_in_file(homework_path, old, new)
    assert run_build(homework_path) == 1
    assert re.search(expected_message, capsys.readouterr().err)
    assert not homework_path.with_suffix(".ipynb").exists()


@pytest.mark.parametrize(("option", "value"), [("--ids", "19"), ("--out", "week3.txt")])
def test_invalid_option_is_named_with_its_value(homework_path, capsys, option, value):
    assert run_build(homework_path, option, value) == 1
    assert re.search(f"{option} must .* but it is {value}", capsys.readouterr().err)


def test_changed_data_invalidates_submissions_but_changed_wording_does_not(homework_path, capsys):
    assert run_build(homework_path) == 0
    submission_path = write_submission(homework_path, "ab1", PLACEHOLDER_ANSWERS)
    replace_in_file(homework_path, "A sale earns", "Each sale brings")
    replace_in_file(homework_path, "3,  # how", "4,  # what")
    assert load_submission(submission_path, homework_path).review_reasons == []

    replace_in_file(homework_path, "randint(20, 31)", "randint(20, 32)")
    with pytest.raises(InputError, match="week-3-"):
        load_submission(submission_path, homework_path)

    notebook_path = homework_path.with_suffix(".ipynb")
    original_content = notebook_path.read_bytes()
    assert run_build(homework_path) == 1
    assert "now gives other numbers" in capsys.readouterr().err
    assert notebook_path.read_bytes() == original_content
    assert run_build(homework_path, "--overwrite") == 0


def test_new_homework_does_not_overwrite(homework_path):
    homework_path.write_text("# edited", encoding="utf-8")
    assert main(["new-homework", str(homework_path)]) == 1
    assert homework_path.read_text(encoding="utf-8") == "# edited"


def test_each_student_gets_a_different_sample_of_a_data_file(homework_path, capsys):
    gifts = pd.DataFrame({"town": ["Ely", "Łódź"] * 100, "gift": range(200), "email": "a@b.org"})
    data_path = homework_path.with_name("gifts.csv")
    gifts.to_csv(data_path, index=False)
    homework_path.write_text(HOMEWORK_WITH_DATA_FILE, encoding="utf-8")
    assert run_build(homework_path) == 0
    assert main(["key", str(homework_path), "ab1"]) == 0
    assignment = load_assignment(str(homework_path))
    data_path.unlink()  # the notebook must be self-contained

    homework = open_homework(homework_path, "ab1")
    assert list(homework.table) == ["town", "gift"]
    assert homework.table["gift"].nunique() == 80
    assert homework.table.equals(AnswerSheet(assignment, "ab1").table)
    assert homework.name == assignment.name
    assert not homework.table.equals(open_homework(homework_path, "ab2").table)

    blank_notebook, blank_namespace = run_setup_cell(homework_path, "")
    assert blank_namespace["table"].isna().all(axis=None)
    visible_text = repr(homework.brief()) + capsys.readouterr().out + json.dumps(blank_notebook)
    assert "simulated" not in visible_text.lower()

    gifts.assign(gift=[*range(199), 500]).to_csv(data_path, index=False)
    assert load_assignment(str(homework_path)).name != assignment.name


def test_grading_detects_an_edited_id_without_parsing_the_bundle(homework_path, monkeypatch):
    assert run_build(homework_path) == 0
    submission_path = write_submission(homework_path, "ab1", PLACEHOLDER_ANSWERS)
    replace_in_file(submission_path, 'student=\\"ab1', 'student=\\"ab2')
    parsed_sources = []
    original_parse = ast.parse

    def record_and_parse(source, *args, **kwargs):
        parsed_sources.append(source)
        return original_parse(source, *args, **kwargs)

    monkeypatch.setattr(ast, "parse", record_and_parse)
    assert "Its text names ab2" in load_submission(submission_path, homework_path).review_reasons[0]
    assert parsed_sources
    assert not any(bundle.BUNDLE_PREFIX in source for source in parsed_sources)


@pytest.mark.parametrize("row_count", [30, 200])
def test_rows_are_sampled_uniformly(row_count):
    encoded_table = base64.b64encode(pd.DataFrame({"row": range(row_count)}).to_parquet()).decode()
    source = bundle.DataSource("", False, 10, encoded_table)
    samples = [source.draw(make_rng(seed)).table["row"] for seed in range(400)]
    assert all(len(sample) == sample.nunique() == 10 for sample in samples)
    counts = pd.concat(samples).value_counts()
    assert len(counts) == row_count
    assert chisquare(counts).pvalue > 0.001
