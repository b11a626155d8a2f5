"""The conventions of well-known courses. A course is a named set of settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from costlib.core.arrays import checked_number
from costlib.core.families.family import Family
from costlib.core.limits import MAX_PENALTY

#: By notation, whether it lists the intercept before the weights.
NOTATIONS = {"w_b": False, "theta": True, "beta": True, "slope": True}
#: What multiplies λ: a number, and whether that is then divided by the number of rows.
PENALTY_FACTORS = {"1": (1.0, False), "1/2": (0.5, False), "1/m": (1.0, True), "1/2m": (0.5, True)}
SQUARED_COSTS = ("mse", "half_mse")

Conventions = Mapping[str, Any]

#: What the app does when no course is chosen. Its `cost` stands for any squared cost.
OURS: Conventions = {
    "cost": "mse",
    "reduction": "mean",
    "penalty_factor": "1",
    "scaling": "standard",
    "notation": "w_b",
    "shuffle": True,
    "centre_powers": True,
    "scale_target": True,
}
_ON_PAPER: Conventions = {"shuffle": False, "centre_powers": False, "scale_target": False}


@dataclass(frozen=True)
class Course:
    usual: Conventions = field(default_factory=dict)
    #: What differs from that for classes without L1, and for a regression with it.
    for_classes: Conventions = field(default_factory=dict)
    with_l1: Conventions = field(default_factory=dict)
    #: What its own count of iterations is at our step 0.
    first_iteration: int = 0
    #: Its letter for a prediction, if that is not its notation's.
    prediction: str = ""
    #: Whether it calls the penalty's strength alpha, and for classes its inverse C.
    has_alpha_and_c: bool = False


_NG: Conventions = {"cost": "half_mse", "penalty_factor": "1/2m"}
COURSES = {
    "ng": Course({**_NG, "scaling": "sample", "notation": "theta"}),
    "specialization": Course(_NG, first_iteration=-1, prediction="f"),
    "google": Course(first_iteration=1),
    "statquest": Course({"reduction": "sum", "notation": "slope"}),
    "scikit_learn": Course(
        {"reduction": "sum", "shuffle": True},
        for_classes={"penalty_factor": "1/2"},
        with_l1={"cost": "half_mse", "reduction": "mean"},
        has_alpha_and_c=True,
    ),
}


def course_named(name: str | None) -> Course:
    return COURSES[name] if name else Course()


def conventions(name: str | None, has_classes: bool, has_l1: bool) -> dict[str, Any]:
    if name is None:
        return dict(OURS)
    course = COURSES[name]
    if has_classes:
        special = {} if has_l1 else course.for_classes
    else:
        special = course.with_l1 if has_l1 else {}
    return {**OURS, **_ON_PAPER, **course.usual, **special}


def written_order(family: Family, notation: str) -> list[int]:
    """The parameters' positions, in the order in which the notation lists them."""
    places = np.arange(family.size)
    if not family.uses_data and any(name[0] in "wm" for name in family.names):
        # The library sorts a function's variables, but everyone writes J(w, b).
        return sorted(places.tolist(), key=lambda place: family.names[place] == "b")
    if not (family.is_linear and NOTATIONS[notation]) or family.is_weight.all():
        return list(places.tolist())
    return list(np.roll(places.reshape(family.outputs, -1), 1, axis=1).ravel().tolist())


def inverse_strength(value: object) -> float:
    """From scikit-learn's C to λ, or back."""
    return 1 / checked_number(value, "inverse_strength", 1 / MAX_PENALTY, MAX_PENALTY)
