"""The no-code tool: a wizard that goes from the user's own file to a mailing list."""

from matplotlib.figure import Figure

from liftlab.widgets.interactive_chart import WidgetWithPreview, render_placeholder
from liftlab.widgets.wizard.file_step import ask_for_file
from liftlab.widgets.wizard.form import Form
from liftlab.widgets.wizard.orders_step import ask_to_aggregate_orders
from liftlab.widgets.wizard.outcome_step import ask_for_outcome
from liftlab.widgets.wizard.plan_step import ask_for_plan
from liftlab.widgets.wizard.prospects_step import ask_for_prospects
from liftlab.widgets.wizard.ranking_step import ask_for_ranking
from liftlab.widgets.wizard.save_step import ask_to_save
from liftlab.widgets.wizard.saved_answers import SavedAnswers

_STEP_HEADINGS = (
    "1. Open a past mailing, with who bought, or a list of orders",
    "2. Choose the outcome and the ranking",
    "3. Open your prospects, if you want a mailing list",
    "4. Plan the campaign",
    "5. Save the list and the report",
)


def _add_steps(form: Form) -> None:
    _add_step_heading(form, 1)
    training_file = ask_for_file(form, "past")
    if training_file is None:
        return
    training_file = ask_to_aggregate_orders(form, training_file)

    _add_step_heading(form, 2)
    training_data = ask_for_outcome(form, training_file)
    ranking = ask_for_ranking(form, training_data)

    _add_step_heading(form, 3)
    prospects = ask_for_prospects(form, training_data, ranking)

    _add_step_heading(form, 4)
    prospect_count = len(prospects.rows) if prospects else None
    plan_result = ask_for_plan(form, ranking.curve, training_data.make_key("plan"), prospect_count)

    _add_step_heading(form, 5)
    ask_to_save(form, training_data, ranking, prospects, plan_result)


def _add_step_heading(form: Form, step_number: int) -> None:
    heading = form.add_text(("step", step_number), heading=_STEP_HEADINGS[step_number - 1])
    heading.layout.margin = "12px 2px 2px"


class Wizard(WidgetWithPreview):
    """Shows each step once the steps that it depends on are complete."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("liftlab-own")
        self.form = Form(self, self._build_page)
        self._saved_answers = SavedAnswers(self.form)
        self.form.rebuild_page()

    def _build_page(self, form: Form) -> None:
        self._saved_answers.synchronize_answers()
        _add_steps(form)

    def render_static(self) -> tuple[Figure, str]:
        # Only the headings, so that no customer data is saved in the notebook.
        return render_placeholder(["Run this cell to work with your own file.", *_STEP_HEADINGS])


def own_data() -> Wizard:
    """Open your own file, measure a score, plan a campaign, and save a list and a report.

    You need a past mailing, with a row for each customer that says whether they bought. For a
    mailing list, you also need a file of prospects.

    Your answers, but no customer rows, are kept in own_data_answers.json beside the notebook. Run
    the cell again, and it carries on where you stopped.

    Returns
    -------
    Wizard
        A form, which is displayed as the last line of a cell. There is no more code to write: each
        step appears when the ones that it needs are done.

    Examples
    --------
    >>> tool = ll.widgets.own_data()  # as the last line of a cell, it is displayed
    """
    return Wizard()
