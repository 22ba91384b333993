"""Interactive charts, the campaign game and the no-code wizard.

Each function returns a widget, which is displayed when it is the last line of a cell.
"""

from liftlab.widgets.as_of_chart import as_of
from liftlab.widgets.base_rate_chart import base_rate
from liftlab.widgets.budget_chart import budget
from liftlab.widgets.compare_chart import compare
from liftlab.widgets.cut_off_chart import cut_off
from liftlab.widgets.deciles_chart import deciles
from liftlab.widgets.depth_chart import depth
from liftlab.widgets.game_board import game
from liftlab.widgets.goal_chart import goal
from liftlab.widgets.interactive_chart import InteractiveChart
from liftlab.widgets.offers_chart import offers
from liftlab.widgets.profit_chart import profit
from liftlab.widgets.rfm_cells_chart import rfm_cells
from liftlab.widgets.rows_chart import rows
from liftlab.widgets.strength_chart import strength
from liftlab.widgets.uncertainty_chart import uncertainty
from liftlab.widgets.uplift_chart import uplift
from liftlab.widgets.wizard import own_data

__all__ = [
    "InteractiveChart",
    "as_of",
    "base_rate",
    "budget",
    "compare",
    "cut_off",
    "deciles",
    "depth",
    "game",
    "goal",
    "offers",
    "own_data",
    "profit",
    "rfm_cells",
    "rows",
    "strength",
    "uncertainty",
    "uplift",
]
