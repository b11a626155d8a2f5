"""Costs, gradient descent and their landscapes: the library behind Costscape.

The names below, and `costlib.export` and `costlib.figures`, are the public API. Every other
module, and every attribute that `docs/library.md` does not name, is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

# Each name's module. It loads when the name is first used, so a first `cost` needs only NumPy.
_HOMES = {
    "Curve": "core.families.formulas",
    "Dataset": "core.data.dataset",
    "Exercise": "exercises.exercise",
    "Finding": "core.diagnosis.finding",
    "Function": "core.function",
    "InputError": "core.errors",
    "Landscape": "core.landscape.landscape",
    "Minimum": "core.minimum.minimum",
    "Model": "core.fitting.model",
    "Network": "core.families.network",
    "Objective": "core.objective",
    "Quality": "core.evaluation.quality",
    "Run": "core.descent.run",
    "Table": "tables",
    "TypedLoss": "core.costs.typed",
    "check_code": "core.checking.functions",
    "check_history": "core.checking.history",
    "check_step": "core.checking.marking",
    "cost": "core.costs.losses",
    "descend": "core.descent.descend",
    "diagnose": "core.diagnosis.diagnose",
    "explore": "workspace.choosing.first_run",
    "landscape": "core.landscape.landscape",
    "loss": "core.costs.losses",
    "make_exercises": "exercises.making",
    "read_table": "tables",
}
__all__ = [*_HOMES, "export", "figures"]

if TYPE_CHECKING:
    from costlib import export as export
    from costlib import figures as figures
    from costlib.core.checking.functions import check_code as check_code
    from costlib.core.checking.history import check_history as check_history
    from costlib.core.checking.marking import check_step as check_step
    from costlib.core.costs.losses import cost as cost
    from costlib.core.costs.losses import loss as loss
    from costlib.core.costs.typed import TypedLoss as TypedLoss
    from costlib.core.data.dataset import Dataset as Dataset
    from costlib.core.descent.descend import descend as descend
    from costlib.core.descent.run import Run as Run
    from costlib.core.diagnosis.diagnose import diagnose as diagnose
    from costlib.core.diagnosis.finding import Finding as Finding
    from costlib.core.errors import InputError as InputError
    from costlib.core.evaluation.quality import Quality as Quality
    from costlib.core.families.formulas import Curve as Curve
    from costlib.core.families.network import Network as Network
    from costlib.core.fitting.model import Model as Model
    from costlib.core.function import Function as Function
    from costlib.core.landscape.landscape import Landscape as Landscape
    from costlib.core.landscape.landscape import landscape as landscape
    from costlib.core.minimum.minimum import Minimum as Minimum
    from costlib.core.objective import Objective as Objective
    from costlib.exercises.exercise import Exercise as Exercise
    from costlib.exercises.making import make_exercises as make_exercises
    from costlib.tables import Table as Table
    from costlib.tables import read_table as read_table
    from costlib.workspace.choosing.first_run import explore as explore
else:

    def __getattr__(name: str) -> object:
        if name in ("export", "figures"):
            return import_module(f"costlib.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'costlib' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"costlib.{_HOMES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__
