"""Every public object of liftlab, for the documentation tests."""

import inspect
from functools import cached_property

import liftlab as ll
from liftlab.assessment.lesson_exercises import Exercises
from liftlab.calc.game.rules import Debrief
from liftlab.calc.models.offers.effects import OfferDifference
from liftlab.calc.models.offers.valuation import Valuation
from liftlab.calc.uncertainty.differences import Difference
from liftlab.calc.uncertainty.intervals import Interval
from liftlab.tables import Table

_MODULES_BY_PREFIX = {
    "": ll,
    "charts.": ll.charts,
    "widgets.": ll.widgets,
    "datasets.": ll.datasets,
    "exercises.": ll.exercises,
}
# Classes that public functions return, but that no `__all__` lists.
_RESULT_CLASSES = (Debrief, Difference, Exercises, Interval, OfferDifference, Table, Valuation)
# The other members of these classes are internal.
_PUBLIC_MEMBERS = {
    ll.widgets.InteractiveChart: ("set", "reset"),
    ll.exercises.Homework: ("brief", "table", "record"),
    Exercises: ("check", "step", "hint", "solution", "progress"),
}


def _collect_members(cls):
    """Return the public methods and plain properties of `cls`, by name."""
    members = {}
    for name in _PUBLIC_MEMBERS.get(cls, vars(cls)):
        member = getattr(cls, name, None)
        # `isroutine` is true of any non-data descriptor, which includes a cached property.
        is_method = inspect.isroutine(member) and not isinstance(member, cached_property)
        if not name.startswith("_") and (is_method or isinstance(member, property)):
            members[name] = member
    return members


def _collect_public_objects():
    top_level = {
        f"{prefix}{name}": getattr(module, name)
        for prefix, module in _MODULES_BY_PREFIX.items()
        for name in module.__all__
    }
    top_level |= {cls.__name__: cls for cls in _RESULT_CLASSES}
    objects = {}
    for name, value in top_level.items():
        if inspect.ismodule(value):
            continue
        objects[name] = value
        if inspect.isclass(value):
            for member_name, member in _collect_members(value).items():
                objects[f"{name}.{member_name}"] = member
    return objects


# Keyed by qualified name, such as "charts.gain" or "GainCurve.table".
PUBLIC_OBJECTS = _collect_public_objects()
