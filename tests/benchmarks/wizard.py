"""Time the no-code wizard, operated through its widgets, against the equivalent library calls."""

import tempfile
from contextlib import chdir
from itertools import cycle

from end_to_end import simulate_customers
from timing import print_comparison, time_functions

import liftlab as ll
from tests.widgets.wizard.sample_data import CONFIRM_ID, FAIR_SAMPLE
from tests.widgets.wizard.simulated_user import SimulatedUser

COST = 1
MARGIN = 20
ROW_COUNTS = (10_000, 1_000_000)


def save_list_with_wizard(row_count):
    user = SimulatedUser(auto_confirm_id=False)
    user.open_path("past", "past.csv")
    user.fill_in({"Outcome": "bought"}, FAIR_SAMPLE, {"Ranking": "Fit"})
    user.click_button("Fit the score")
    user.open_path("prospects", "prospects.csv")
    user.fill_in(CONFIRM_ID)
    user.fill_in({"Cost of a mailing": str(COST), "Margin on a sale": str(MARGIN)})
    user.fill_in({"Show": "Budget", "List (.xlsx or .csv)": "list.csv"})
    user.fill_in({"If the name is taken": ["Replace that file"]})
    user.click_button("Save the list")
    assert f"Saved {row_count // 10:,} customers" in user.page_text
    return user


def save_list_with_library(row_count):
    """Run the equivalent of the script that the wizard displays."""
    past_mailing = ll.read_customers("past.csv")
    prospects = ll.read_customers("prospects.csv")
    predictors = list(past_mailing.columns.drop(["customer_id", "bought"]))
    scores = ll.cross_validated_scores(past_mailing, "bought", predictors)
    curve = ll.GainCurve.from_scores(past_mailing["bought"], scores)
    model = ll.ScoringModel.from_frame(past_mailing, "bought", predictors)
    prospects["score"] = model.score(prospects)
    campaign = ll.Campaign(curve, row_count, cost=COST, margin=MARGIN)
    plan = campaign.contact(row_count // 10)
    selected_rows = ll.mailing_list(prospects, "score", plan, id="customer_id")
    output_rows = ll.read_customers("prospects.csv", as_written=True).loc[selected_rows.index]
    ll.save_list(output_rows.assign(score=selected_rows["score"]), "list.csv", overwrite=True)
    return campaign


def benchmark_workflow(row_count):
    """Time the wizard and the library end to end. Return the last user and campaign."""
    results = {}
    implementations = {
        "wizard": lambda: results.update(user=save_list_with_wizard(row_count)),
        "library": lambda: results.update(campaign=save_list_with_library(row_count)),
    }
    print_comparison(
        f"Two files to a saved list, {row_count:,} rows",
        time_functions(implementations, 1, min_rounds=1),
    )
    return results["user"], results["campaign"]


def benchmark_cost_change(user, campaign, row_count):
    user.fill_in({"Show": "Profit"})
    profit_chart = ll.widgets.profit(campaign)
    costs = cycle(("0.8", "1.0", "1.2"))
    implementations = {
        "wizard": lambda: user.fill_in({"Cost of a mailing": next(costs)}),
        "the profit widget alone": lambda: profit_chart.set(cost=next(costs)),
    }
    print_comparison(f"A change of cost, {row_count:,} rows", time_functions(implementations, 1))


def run():
    for row_count in ROW_COUNTS:
        with tempfile.TemporaryDirectory() as directory, chdir(directory):
            simulate_customers(row_count, 1).to_csv("past.csv", index=False)
            simulate_customers(row_count, 2).drop(columns="bought").to_csv(
                "prospects.csv", index=False
            )
            user, campaign = benchmark_workflow(row_count)
            benchmark_cost_change(user, campaign, row_count)
