import html
import re
from dataclasses import replace

import pytest

import liftlab as ll

CURVE = ll.GainCurve.from_counts([100, 100, 200], [40, 21, 19])
CAMPAIGN = ll.Campaign(CURVE, 4_000, cost=1, margin=6)


@pytest.fixture
def render_report_text(tmp_path):
    def render_text(campaign, plan):
        page = ll.charts.save_report(campaign, plan, tmp_path / "report.html").read_text("utf-8")
        text = html.unescape(re.sub("<[^>]*>", " ", page))
        return " ".join(text.split())

    return render_text


def test_goal_is_compared_with_the_same_goal_at_random(render_report_text):
    # 101 buyers take 253 mailings at 40%, and 505 at 20%, which earn $606 less $505.
    text = render_report_text(CAMPAIGN, CAMPAIGN.reach(101))
    assert "the goal of 101 buyers would take 505 mailings" in text
    assert "Reaching the same goal at random would earn $101." in text
    assert "as many mailings At random, the same goal Mailings 253 253 505" in text
    assert "Mailings saved by the plan 252" in text
    assert re.search(r"should find 101 buyers \(95% interval: \d+ to \d+\)", text)
    assert "should earn $354 (95% interval for profit: $" in text
    assert "Share of all buyers" in text
    assert "market share" not in text.lower()


def test_plan_from_another_campaign_is_rejected(render_report_text):
    with pytest.raises(ll.InputError, match="another campaign"):
        render_report_text(CAMPAIGN, CAMPAIGN.assume(fixed_cost=100).best())


def test_oversampling_correction_is_listed_as_an_assumption(render_report_text):
    text = render_report_text(ll.Campaign(CURVE.correct_oversampling(0.053), 4_000), 500)
    assert "20.00% of them bought" in text
    assert "true response rate of 5.30%" in text


def test_best_plan_within_a_budget_leads_with_its_expected_profit(render_report_text):
    text = render_report_text(CAMPAIGN, CAMPAIGN.best(1_800))
    expected_text = f"${ll.honest_profit(CAMPAIGN, 1_800):,.0f}"
    assert (
        f"Campaign plan The best plan mails 1,800 customers and should earn {expected_text}" in text
    )
    assert "The test shows $1,608" in text
    assert "The test shows 568 buyers" in text
    assert f"Expected profit {expected_text} Profit in the test $1,608" in text
    assert "within a budget of $1,800" in text


def test_contacts_of_the_best_plan_give_the_best_plan(render_report_text, tmp_path):
    expected = render_report_text(CAMPAIGN, CAMPAIGN.best())
    (tmp_path / "report.html").unlink()
    assert render_report_text(CAMPAIGN, 2_000) == expected


@pytest.mark.parametrize(
    ("fixed_cost", "reason"), [(1_650, "the luck in choosing"), (1_700, "no depth shows a profit")]
)
def test_unprofitable_best_plan_recommends_no_mailing(render_report_text, fixed_cost, reason):
    campaign = CAMPAIGN.assume(fixed_cost=fixed_cost)  # the peak is $1,660 before this cost
    text = render_report_text(campaign, campaign.best())
    assert "Campaign plan The best plan is to mail no one" in text
    assert reason in text
    assert "should earn" not in text


def test_in_sample_curve_is_rejected(render_report_text):
    with pytest.raises(ll.InputError, match="holdout"):
        render_report_text(ll.Campaign(replace(CURVE, in_sample=True)), 100)


@pytest.mark.parametrize(
    ("cost", "margin", "fixed_cost", "expected_text"),
    [
        (0.004, 149.5, 1_200.75, "$0.004, a sale earns $149.50, and the fixed cost is $1,200.75."),
        (0.1 + 0.2, 6, 0, "$0.30, a sale earns $6, and the fixed cost is $0."),
        (1 / 3, 6, 1e6 + 0.5, "$0.3333, a sale earns $6, and the fixed cost is $1,000,000.50."),
    ],
)
def test_costs_keep_their_precision(render_report_text, cost, margin, fixed_cost, expected_text):
    campaign = CAMPAIGN.assume(cost=cost, margin=margin, fixed_cost=fixed_cost)
    assert f"A mailing costs {expected_text}" in render_report_text(campaign, 500)


def test_user_text_is_escaped(tmp_path):
    markup = r"<b>$\oops$</b>"
    campaign = CAMPAIGN.assume(currency="$_$")
    path = ll.charts.save_report(campaign, 500, tmp_path / "r.html", title=markup, notes=[markup])
    page = path.read_text(encoding="utf-8")
    assert "<b>" not in page
    assert "&lt;b&gt;" in page
