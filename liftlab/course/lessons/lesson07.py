"""Questions of lesson 7: profit."""

import pandas as pd

from liftlab.assessment.answer_keys import Choice, Open
from liftlab.assessment.question import Question
from liftlab.assessment.working import Working
from liftlab.calc.campaigns.campaign import Campaign
from liftlab.calc.uncertainty.optimism import honest_profit
from liftlab.course.case_studies import load_recency_decile_curve
from liftlab.course.formulas import profits
from liftlab.course.formulas.nodes import NodesBySymbol


def _load_decile_table() -> pd.DataFrame:
    return load_recency_decile_curve().table(None)


def load_data() -> NodesBySymbol:
    """Build the offer nodes of the new title, which the questions ask about."""
    return profits.build_offer_nodes(
        _load_decile_table(), price=24, wholesale=11, shipping=3, cost=0.6
    )


def build_worked_examples(_: NodesBySymbol) -> list[Working]:
    old_offer = profits.build_offer_nodes(
        _load_decile_table(), price=18, wholesale=9, shipping=3, cost=0.5
    )
    return [
        profits.build_break_even_key(old_offer),
        profits.build_profit_column_key(old_offer),
        profits.build_best_profit_key(old_offer),
        profits.build_rome_key(old_offer),
        profits.build_budget_profit_key(old_offer, 6_000, fixed_cost=1_000),
        profits.build_budget_profit_key(old_offer, 5_000, fixed_cost=3_000),
    ]


def _build_best_profit_key(offer_nodes: NodesBySymbol) -> Working:
    def compute_forecast(cost: float, margin: float) -> float:
        return honest_profit(Campaign(load_recency_decile_curve(), cost=cost, margin=margin))

    message = "That is the forecast, with the luck taken out. Give the profit that the test shows."
    return profits.build_best_profit_key(offer_nodes, {message: compute_forecast})


_NEW_CAMPAIGN_CODE = "new = ll.Campaign(curve, cost=0.60, margin=24 - 11 - 3)\n"

QUESTIONS = [
    Question(
        "break-even",
        "BookBinders has a new title, which should sell just as the old one did. Its price is $24. "
        "It costs $11 wholesale and $3 to ship, and a mailing now costs $0.60. Exercises 1 to 5 "
        "use these figures. What is the **break-even** response rate?",
        profits.build_break_even_key,
        why="The margin is $10, and $0.60 is 6% of it.",
        code="answer = 0.60 / (24 - 11 - 3)",
    ),
    Question(
        "profit-column",
        "From the table `deciles`, work out each recency decile's own **profit** on the new title. "
        "Give the whole column.",
        profits.build_profit_column_key,
        why="A decile makes money exactly when its response rate is above break-even.",
        code='answer = 10 * deciles["buyers"] - 0.60 * deciles["customers"]',
    ),
    Question(
        "best-profit",
        "What **profit** does the test show for the new title's best plan?",
        _build_best_profit_key,
        why="Deciles 1 to 8 beat 6%: seven in all, as there is no decile 6. A richer margin pays "
        "for a deeper mailing.",
        code=_NEW_CAMPAIGN_CODE + "answer = new.best().profit",
    ),
    Question(
        "rome",
        "What is the **ROME** of that plan?",
        profits.build_rome_key,
        why="Each dollar spent on mailings comes back, with about 76 cents of profit.",
        code=_NEW_CAMPAIGN_CODE + "answer = new.best().rome",
    ),
    Question(
        "capped",
        "The brochure's design will cost $1,500. Design and mailings together must stay within "
        "$9,000. What is the most **profit** that the test shows for the new title?",
        lambda offer_nodes: profits.build_budget_profit_key(offer_nodes, 9_000, fixed_cost=1_500),
        why="$7,500 is left, which mails the best 12,500 customers.",
        code=_NEW_CAMPAIGN_CODE + "answer = new.assume(fixed_cost=1_500).best(budget=9_000).profit",
    ),
    Question(
        "fixed-cost",
        "Back to the old title, whose best plan mails deciles 1 to 5 and shows $6,374 in the test. "
        "You learn, before anything is ordered, that the brochure will cost $4,000 to design. "
        "What do you do?",
        lambda _: Choice(
            "c",
            {
                "Mail deeper, to spread the cost": "Deeper deciles lose money on every mailing, "
                "whatever the design costs.",
                "Mail fewer, to save money": "Each of those deciles brings in more than it costs.",
                "Mail the same deciles": "",
                "Cancel the mailing": "Is anything left after paying for the design?",
            },
        ),
        why="A fixed cost decides whether to mail, not how deep. Here $2,374 is still left.",
        code="old = ll.Campaign(curve, cost=0.50, margin=6)\n"
        "dearer = old.assume(fixed_cost=4_000)\n"
        'answer = "c" if dearer.best().contacts == old.best().contacts else "d"',
        hints=["Move the Fixed cost slider, and watch the dot."],
    ),
    Question(
        "explain",
        "The finance team wants to mail decile 1 only, “because it has the best ROME”. Reply in "
        "two or three sentences, using the old title's figures.",
        lambda _: Open(),
        why="Decile 1 does have the best return, 115%, but it earns only $2,146. Deciles 2 to 5 "
        "each bring in more than they cost, and raise the profit to $6,374. We should stop early "
        "only if that money can earn a better return somewhere else.",
        hints=["Compare the profits in dollars. When would finance be right?"],
    ),
]
