"""The built-in data. Links name these, so a sample's name, columns and values never change.

Each one's title, credit and column names are in the catalogues, under `sample.<name>`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from costlib.core.families.formulas import Curve
from costlib.core.families.network import Network
from costlib.core.function import Function
from costlib.samples import made_up
from costlib.tables import Table

_FOLDER = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Sample:
    load: Callable[[], pd.DataFrame]
    features: tuple[str, ...]
    target: str
    #: The settings it opens with, where they differ from the defaults.
    settings: Mapping[str, Any] = field(default_factory=dict)


def _published(name: str) -> pd.DataFrame:
    return pd.read_csv(_FOLDER / f"{name}.csv")


def _anscombe(number: int) -> pd.DataFrame:
    quartet = _published("anscombe")
    return quartet.loc[quartet["dataset"] == number, ["x", "y"]]


_BINARY = {"cost": "binary_cross_entropy"}
_SOFTMAX = {"cost": "cross_entropy"}

_NETWORK = {**_BINARY, "family": Network(), "optimizer": "adam", "steps": 500}
# These starts are not the user's, so they do not carry over to another formula.
_LOGISTIC = Curve("L / (1 + exp(-k (x - m)))", L=150, k=0.1, m=20).typed_in(())
_S_CURVE = Curve("v tanh(w x)", v=2.5, w=-1).typed_in(())
SAMPLES: dict[str, Sample] = {
    # Unstandardised, so that the first thing anyone sees is a valley and a path that bends.
    "line": Sample(made_up.line, ("car_age",), "price", {"standardize": False}),
    "outliers": Sample(made_up.outliers, ("area",), "price"),
    "curve": Sample(made_up.curve, ("x",), "y", {"degree": 3}),
    "wave": Sample(made_up.wave, ("x",), "y", {"degree": 3}),
    "marks": Sample(made_up.marks, ("study", "shoe_size", "sleep", "siblings"), "mark"),
    "deliveries": Sample(made_up.deliveries, ("distance",), "minutes", {"cost": "quantile"}),
    "ice_creams": Sample(made_up.ice_creams, ("temperature",), "sold", {"cost": "poisson"}),
    "overlapping": Sample(made_up.overlapping, ("study",), "passed", _BINARY),
    "faults": Sample(made_up.faults, ("vibration",), "faulty", _BINARY),
    "separable": Sample(made_up.separable, ("x1", "x2"), "class", _BINARY),
    "margin": Sample(made_up.margin, ("x1", "x2"), "class", {"cost": "hinge", "l2": 0.02}),
    "rings": Sample(made_up.rings, ("x1", "x2"), "class", {**_BINARY, "degree": 2}),
    "blobs": Sample(made_up.blobs, ("x1", "x2"), "class", _SOFTMAX),
    "xor": Sample(made_up.xor, ("x1", "x2"), "class", _NETWORK),
    "moons": Sample(made_up.moons, ("x1", "x2"), "class", _NETWORK),
    "circles": Sample(made_up.circles, ("x1", "x2"), "class", _NETWORK),
    "spiral": Sample(
        made_up.spiral, ("x1", "x2"), "class", {**_NETWORK, "family": Network((12, 8))}
    ),
    "growth": Sample(
        made_up.growth, ("day",), "height", {"family": _LOGISTIC, "optimizer": "newton"}
    ),
    "s_curve": Sample(made_up.s_curve, ("x",), "y", {"family": _S_CURVE}),
    "function": Sample(
        made_up.nothing, ("x",), "y", {"family": Function("x^2 + 3y^2"), "start": (2, 1.5)}
    ),
    "iris": Sample(
        partial(_published, "iris"), ("petal_length", "petal_width"), "species", _SOFTMAX
    ),
    "penguins": Sample(partial(_published, "penguins"), ("flipper_length",), "body_mass"),
    **{f"anscombe_{n}": Sample(partial(_anscombe, n), ("x",), "y") for n in (1, 2, 3, 4)},
}


@cache
def sample_table(name: str) -> Table:
    return Table.from_frame(SAMPLES[name].load())
