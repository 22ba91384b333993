"""Static charts. Each function takes `title=` and `ax=`, and returns a `Chart`."""

from liftlab.charts.buyers_chart import buyers
from liftlab.charts.calibration_chart import calibration
from liftlab.charts.chart import Chart
from liftlab.charts.gain_chart import gain
from liftlab.charts.importance_chart import importance
from liftlab.charts.lift_chart import lift
from liftlab.charts.profit_chart import profit
from liftlab.charts.qini_chart import qini
from liftlab.charts.report import save_report
from liftlab.charts.response_chart import response
from liftlab.charts.rfm_chart import rfm
from liftlab.charts.roc_chart import roc
from liftlab.charts.uplift_chart import uplift

__all__ = [
    "Chart",
    "buyers",
    "calibration",
    "gain",
    "importance",
    "lift",
    "profit",
    "qini",
    "response",
    "rfm",
    "roc",
    "save_report",
    "uplift",
]
