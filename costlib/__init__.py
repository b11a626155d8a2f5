"""Costs, gradient descent and their landscapes: the library behind Costscape.

The names below, and `costlib.export` and `costlib.figures`, are the public API. Every other
module, and every attribute that `docs/library.md` does not name, is internal.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from costlib.core.checking.functions import check_code
from costlib.core.checking.history import check_history
from costlib.core.checking.marking import check_step
from costlib.core.costs.losses import cost, loss
from costlib.core.costs.typed import TypedLoss
from costlib.core.data.dataset import Dataset
from costlib.core.descent.descend import descend
from costlib.core.descent.run import Run
from costlib.core.diagnosis.diagnose import diagnose
from costlib.core.diagnosis.finding import Finding
from costlib.core.errors import InputError
from costlib.core.evaluation.quality import Quality
from costlib.core.families.formulas import Curve
from costlib.core.families.network import Network
from costlib.core.fitting.model import Model
from costlib.core.function import Function
from costlib.core.landscape.landscape import Landscape, landscape
from costlib.core.minimum.minimum import Minimum
from costlib.core.objective import Objective
from costlib.exercises.exercise import Exercise
from costlib.exercises.making import make_exercises
from costlib.tables import Table, read_table
from costlib.workspace.choosing.first_run import explore

if TYPE_CHECKING:
    import costlib.export as export
    import costlib.figures as figures

__all__ = [
    "Curve",
    "Dataset",
    "Exercise",
    "Finding",
    "Function",
    "InputError",
    "Landscape",
    "Minimum",
    "Model",
    "Network",
    "Objective",
    "Quality",
    "Run",
    "Table",
    "TypedLoss",
    "check_code",
    "check_history",
    "check_step",
    "cost",
    "descend",
    "diagnose",
    "explore",
    "export",
    "figures",
    "landscape",
    "loss",
    "make_exercises",
    "read_table",
]


def _notebook_html(run: Run) -> str:
    return str(import_module("costlib.export.page").notebook_html(run))


# A notebook shows a run as a page. That is attached here, since the core knows nothing of views.
Run._repr_html_ = _notebook_html  # type: ignore[attr-defined]


def __getattr__(name: str) -> ModuleType:
    """`export` and `figures` load when first used: they bring the views with them."""
    if name in ("export", "figures"):
        return import_module(f"costlib.{name}")
    raise AttributeError(f"module 'costlib' has no attribute {name!r}")
