"""Costs, gradient descent and their landscapes: the library behind Costscape.

The names below, and `costlib.export` and `costlib.figures`, are the public API. Every other
module, and every name that starts with an underscore, is internal.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from costlib.core.dataset import Dataset
from costlib.core.descent import descend
from costlib.core.diagnosis import Finding, diagnose
from costlib.core.errors import InputError
from costlib.core.landscapes import Landscape, landscape
from costlib.core.losses import cost, loss
from costlib.core.minimum import Minimum
from costlib.core.model import Model
from costlib.core.objective import Objective
from costlib.core.run import Run
from costlib.tables import Table, read_table

if TYPE_CHECKING:
    import costlib.export as export
    import costlib.figures as figures

__all__ = [
    "Dataset",
    "Finding",
    "InputError",
    "Landscape",
    "Minimum",
    "Model",
    "Objective",
    "Run",
    "Table",
    "cost",
    "descend",
    "diagnose",
    "export",
    "figures",
    "landscape",
    "loss",
    "read_table",
]


def __getattr__(name: str) -> ModuleType:
    """`export` and `figures` load when first used: they bring the views with them."""
    if name in ("export", "figures"):
        return import_module(f"costlib.{name}")
    raise AttributeError(f"module 'costlib' has no attribute {name!r}")
