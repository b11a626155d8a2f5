"""The one description of a run.

Each field of `Settings` is declared once, with its default, its range, when it applies and which
stage of the work it changes. Validation, cache keys, links, labels and cures all read that.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np

from costlib.core import limits
from costlib.core.arrays import Array, checked_number, checked_whole, finite_array, lazy
from costlib.core.costs.cost import Cost, Task
from costlib.core.costs.registry import CostName, checked_base, checked_constant, find_cost
from costlib.core.courses import COURSES, NOTATIONS, PENALTY_FACTORS, SQUARED_COSTS, conventions
from costlib.core.errors import InputError
from costlib.core.expressions.parser import checked_text
from costlib.core.expressions.schedule import Schedule, read_schedule
from costlib.core.families.family import Family
from costlib.core.families.linear import Linear
from costlib.core.optimizers import OPTIMIZERS, Gd, Optimizer, constants_of

#: The threshold that favours neither class.
EVEN = 0.5
#: The settings that always have a value, and that the app chooses until the user does.
CHOSEN = frozenset({"optimizer", "steps", "standardize"})
#: The rules for choosing the held-out rows.
SPLITS = ("auto", "rows", "groups", "latest", "position")
REDUCTIONS = ("mean", "sum")
SCALINGS = ("standard", "sample", "min_max", "mean_range")
#: What a tolerance is on: the change in the cost, the gradient's norm, or the step's length.
STOPS = ("cost", "gradient", "step")
#: Takes a value and the setting's name, and returns the value tidied or raises `InputError`.
Check = Callable[[Any, str], Any]


class Stage(IntEnum):
    """The work is done in this order. Changing a setting redoes its stage and the later ones."""

    DATA, OBJECTIVE, DESCENT, REPORT, VIEW = range(5)


@dataclass(frozen=True)
class Declaration:
    default: Any
    stage: Stage
    check: Check
    applies: Callable[[Settings], bool] = lambda _: True
    #: The default that a better one has replaced. Stored work that leaves the setting out, and
    #: `Objective`, still get it, so that a run with a typed rate keeps its numbers.
    earlier: Any = None


def _setting(default: Any, *declaration: Any, earlier: Any = None) -> Any:
    """A setting whose default is None may be None, which leaves its value to be chosen."""
    declared = replace(Declaration(default, *declaration), earlier=earlier)
    return field(default=default, metadata={"is": declared})


def _number(low: float, high: float) -> Check:
    return partial(checked_number, low=low, high=high)


def _whole(low: int, high: int) -> Check:
    return partial(checked_whole, low=low, high=high)


def _yes_or_no(value: object, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError("error.not_yes_or_no")
    return bool(value)


def _one_of(allowed: Collection[str]) -> Check:
    def check(value: object, name: str) -> str:
        if not isinstance(value, str) or value not in allowed:
            raise InputError("error.not_one_of", name=name, known=list(allowed))
        return value

    return check


def _cost(value: CostName, name: str) -> CostName:
    find_cost(value)
    return value


def _family(value: object, name: str) -> Family:
    if value is not None and not isinstance(value, Family):
        raise InputError("error.unknown_family")
    return value or Linear()


def _optimizer(value: object, name: str) -> str:
    if not isinstance(value, str) or value not in OPTIMIZERS:
        raise InputError("error.unknown_optimizer", name=str(value), known=list(OPTIMIZERS))
    return value


def _class_weight(value: object, name: str) -> str:
    if not isinstance(value, str) or value != "balanced":
        raise InputError("error.class_weight")
    return value


def _point(value: Any, name: str) -> tuple[float, ...]:
    return tuple(finite_array(value, name).ravel().tolist())


def _fixed(value: Any, name: str) -> tuple[tuple[int, float], ...] | None:
    """Takes values by position, as a mapping or as pairs. In JSON a position is text."""
    try:
        pairs = [(int(at) if isinstance(at, str) else at, own) for at, own in dict(value).items()]
    except (TypeError, ValueError):
        raise InputError("error.fixed") from None
    size = _number(-limits.LARGEST_VALUE, limits.LARGEST_VALUE)
    checked = ((checked_whole(at, name, 0, 10_000), size(own, name)) for at, own in pairs)
    return tuple(sorted(checked)) or None


def _schedule(value: Any, name: str) -> str:
    return read_schedule(checked_text(value)).formula


def _axes(value: object, name: str) -> tuple[int, ...]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError("error.axes")
    return tuple(checked_whole(axis, name, 0, 10_000) for axis in value)


def _has_data(settings: Settings) -> bool:
    return settings.uses_data


def _has_classes(settings: Settings) -> bool:
    return settings.uses_data and settings.task != "regression"


def _has_logarithm(settings: Settings) -> bool:
    return settings.uses_data and settings.loss.takes_base


def _has_powers(settings: Settings) -> bool:
    """Centring would mix the powers, and give a model an intercept."""
    is_whole = settings.intercept and not settings.fixed and settings.scaling == "standard"
    return settings.standardize and settings.family.is_linear and settings.degree > 1 and is_whole


def _is_scaled(settings: Settings) -> bool:
    return settings.standardize and not settings.family.is_formula


def _is_linear(settings: Settings) -> bool:
    return settings.family.is_linear


def _has_batches(settings: Settings) -> bool:
    return settings.uses_data and bool(settings.batch_size)


def _is_random(settings: Settings) -> bool:
    return settings.family.has_random_start or (_has_batches(settings) and settings.shuffle)


def _has_units(settings: Settings) -> bool:
    is_network = settings.family.has_random_start
    return is_network and settings.standardize and settings.loss.in_target_units


def _is_split(settings: Settings) -> bool:
    return settings.uses_data and settings.held_out > 0


def _of_the_cost(name: str, default: float | None) -> Any:
    def applies(settings: Settings) -> bool:
        return settings.uses_data and name in settings.loss.ranges

    return _setting(default, Stage.OBJECTIVE, checked_constant, applies)


def _of_the_optimizer(name: str, default: float) -> Any:
    check = _number(0, limits.LARGEST_MEMORY)
    return _setting(default, Stage.DESCENT, check, lambda s: name in constants_of(s.optimizer))


_PENALTY, _SEED = _number(0, limits.MAX_PENALTY), _whole(0, limits.LARGEST_SEED)
_RATE = _number(limits.SMALLEST_RATE, limits.LARGEST_RATE)
_THRESHOLD = _number(limits.SMALLEST_THRESHOLD, 1 - limits.SMALLEST_THRESHOLD)


@dataclass(frozen=True)
class Settings:
    """Everything that a user can choose about a run. A label names the fields in this order."""

    cost: CostName = _setting("mse", Stage.OBJECTIVE, _cost, _has_data)  # noqa: RUF009
    family: Family = _setting(Linear(), Stage.OBJECTIVE, _family)  # noqa: RUF009
    #: Choosing one sets its conventions, each of which can then be changed.
    course: str | None = _setting(None, Stage.OBJECTIVE, _one_of(COURSES), _has_data)
    reduction: str = _setting("mean", Stage.OBJECTIVE, _one_of(REDUCTIONS), _has_data)
    tau: float = _of_the_cost("tau", 0.5)
    delta: float | None = _of_the_cost("delta", None)
    log_base: float = _setting(math.e, Stage.OBJECTIVE, checked_base, _has_logarithm)
    #: A formula's x is always in the user's own units.
    standardize: bool = _setting(
        True, Stage.OBJECTIVE, _yes_or_no, lambda s: not s.family.is_formula
    )
    scaling: str = _setting("standard", Stage.OBJECTIVE, _one_of(SCALINGS), _is_scaled)
    intercept: bool = _setting(True, Stage.OBJECTIVE, _yes_or_no, _is_linear)
    #: The position and the value of each parameter that does not move.
    fixed: tuple[tuple[int, float], ...] | None = _setting(None, Stage.OBJECTIVE, _fixed, _has_data)
    notation: str = _setting("w_b", Stage.OBJECTIVE, _one_of(NOTATIONS), _is_linear)
    #: Whether powers are taken from the middle of the data and, with no penalty, made orthogonal.
    centre_powers: bool = _setting(True, Stage.OBJECTIVE, _yes_or_no, _has_powers, earlier=False)
    #: Whether a network's output is scaled to the target, so that it learns alike in any unit.
    scale_target: bool = _setting(True, Stage.OBJECTIVE, _yes_or_no, _has_units, earlier=False)
    optimizer: str = _setting(Gd.name, Stage.DESCENT, _optimizer)
    momentum: float = _of_the_optimizer("momentum", 0.9)
    rho: float = _of_the_optimizer("rho", 0.99)
    beta1: float = _of_the_optimizer("beta1", 0.9)
    beta2: float = _of_the_optimizer("beta2", 0.999)
    batch_size: int | None = _setting(None, Stage.DESCENT, _whole(1, limits.MAX_ROWS), _has_data)
    shuffle: bool = _setting(True, Stage.DESCENT, _yes_or_no, _has_batches)
    learning_rate: float | None = _setting(None, Stage.DESCENT, _RATE)
    schedule: str | None = _setting(None, Stage.DESCENT, _schedule)
    #: The share of the rate that is left at the last step.
    decay: float | None = _setting(
        None, Stage.DESCENT, _number(limits.SMALLEST_DECAY, 1), lambda s: not s.schedule
    )
    l1: float = _setting(0.0, Stage.OBJECTIVE, _PENALTY, _has_data)
    l2: float = _setting(0.0, Stage.OBJECTIVE, _PENALTY, _has_data)
    penalty_factor: str = _setting("1", Stage.OBJECTIVE, _one_of(PENALTY_FACTORS), _has_data)
    class_weight: str | None = _setting(None, Stage.OBJECTIVE, _class_weight, _has_classes)
    degree: int = _setting(1, Stage.DATA, _whole(1, limits.MAX_DEGREE), _has_data)
    steps: int = _setting(200, Stage.DESCENT, _whole(0, limits.MAX_STEPS))
    tolerance: float | None = _setting(None, Stage.DESCENT, _number(0, limits.LARGEST_VALUE))
    stop_on: str = _setting(
        "cost", Stage.DESCENT, _one_of(STOPS), lambda s: s.tolerance is not None
    )
    seed: int = _setting(0, Stage.DESCENT, _SEED, _is_random)
    start: tuple[float, ...] | None = _setting(None, Stage.DESCENT, _point)
    #: The share of the rows. This and the next three are the same for every run on screen.
    held_out: float = _setting(0.0, Stage.DATA, _number(0, 0.9), _has_data)
    split_by: str = _setting("auto", Stage.DATA, _one_of(SPLITS), _is_split, earlier="position")
    split_seed: int = _setting(0, Stage.DATA, _SEED, _is_split)
    threshold: float = _setting(EVEN, Stage.REPORT, _THRESHOLD, _has_classes)
    #: The decimals of the table of steps and of the equation.
    digits: int | None = _setting(None, Stage.REPORT, _whole(0, limits.MAX_DIGITS))
    #: The inputs of a new row to predict.
    case: tuple[float, ...] | None = _setting(None, Stage.REPORT, _point, _has_data)
    #: The two parameters that the landscape is drawn along.
    axes: tuple[int, int] | None = _setting(None, Stage.VIEW, _axes)
    #: The names of the settings that the user has left to the app, which may choose them again.
    automatic: frozenset[str] = field(default=CHOSEN, compare=False)

    def __post_init__(self) -> None:
        for name, declared in DECLARED.items():
            if (value := getattr(self, name)) is not declared.default:
                object.__setattr__(self, name, declared.check(value, name))
        if self.class_weight and self.task == "regression":
            raise InputError("error.class_weight_needs_classes")

    @lazy
    def loss(self) -> Cost:
        """The cost with its constants. One that is left to be chosen has the cost's default."""
        given = {name: getattr(self, name) for name in find_cost(self.cost).ranges}
        constants = {name: value for name, value in given.items() if value is not None}
        return find_cost(self.cost, self.log_base, **constants)

    @lazy
    def rule(self) -> Optimizer:
        """The optimiser with its constants."""
        constants = {name: getattr(self, name) for name in constants_of(self.optimizer)}
        return OPTIMIZERS[self.optimizer](**constants)

    @property
    def rate_formula(self) -> Schedule | None:
        return read_schedule(self.schedule) if self.schedule else None

    @property
    def given_rate(self) -> float | None:
        """The first rate, unless that is left to be chosen."""
        formula = self.rate_formula
        return self.learning_rate or (formula.own_rate if formula else None)

    @property
    def conventions(self) -> dict[str, Any]:
        """What the course asks for on this kind of problem, or else what the app does."""
        asked = conventions(self.course, self.task != "regression", bool(self.l1))
        return asked if self.cost in SQUARED_COSTS else asked | {"cost": self.cost}

    @lazy
    def applying(self) -> dict[str, Any]:
        """The settings that make a difference to this run, by name."""
        return {name: getattr(self, name) for name, own in DECLARED.items() if own.applies(self)}

    @property
    def task(self) -> Task:
        return self.loss.task

    @property
    def uses_data(self) -> bool:
        return self.family.uses_data

    @property
    def suits_newton(self) -> bool:
        """A curve's parameters come in any units, and no other rule copes with that. So for a
        curve Newton's method also takes corners, by reweighting."""
        if self.family.is_formula and self.uses_data:
            return self.loss.smooth or bool(self.loss.newton_expression)
        is_smooth = not self.uses_data or (self.loss.smooth and not self.l1)
        return is_smooth and self.family.has_hessian

    @property
    def has_orthogonal_terms(self) -> bool:
        """Under a penalty each weight must stay that of one power, or it would not favour the
        low ones."""
        return bool(self.applying.get("centre_powers")) and not (self.l1 or self.l2)

    def start_of(self, family: Family) -> Array:
        """The first parameters, for the family as it is bound to the data."""
        first = family.start(self.seed) if self.start is None else np.array(self.start)
        for place, value in self.applying.get("fixed") or ():
            first[place] = value
        return first

    def unreported(self) -> Settings:
        """Without what changes only how the run is reported."""
        return self.having(**{name: DECLARED[name].default for name in REPORTED})

    def key(self, stage: Stage) -> Hashable:
        """A cache key, which is equal for settings that give the same result at this stage."""
        if stage not in self._keys:
            self._keys[stage] = tuple(self._up_to(stage).items())
        return self._keys[stage]

    @lazy
    def _keys(self) -> dict[Stage, Hashable]:
        return {}

    def having(self, **values: Any) -> Settings:
        """As `replace`, but if nothing differs it is these settings, with their cached keys."""
        is_same = all(getattr(self, name) == value for name, value in values.items())
        return self if is_same else replace(self, **values)

    def up_to(self, stage: Stage) -> Settings:
        """The settings that apply up to this stage, with all the others at their defaults."""
        return Settings(**self._up_to(stage), automatic=frozenset())

    def _up_to(self, stage: Stage) -> dict[str, Any]:
        return {name: v for name, v in self.applying.items() if DECLARED[name].stage <= stage}

    def changed(self, **changes: Any) -> Settings:
        """These settings with the changes, and without whatever the changes make meaningless."""
        check_names(changes)
        if "cost" in changes and find_cost(changes["cost"]).task == "regression":
            changes = {"class_weight": None, **changes}
        new = replace(self, **changes, automatic=self.automatic - changes.keys())
        followed = {name: v for name, v in _followed(self, new).items() if name not in changes}
        new = replace(new, **followed) if followed else new
        lapsed = {name: value for name, value in _lapsed(self, new).items() if name not in changes}
        return replace(new, **lapsed) if lapsed else new

    def changes_for(self, fix: Mapping[str, Any]) -> dict[str, Any]:
        """The changes that give the run which a cure was seen to give. A value left over from
        earlier, such as another optimiser's momentum, must not come back into effect."""
        cured = self.up_to(Stage.VIEW).changed(**fix).applying
        return {name: cured[name] for name in cured if name not in self.applying} | dict(fix)


DECLARED: dict[str, Declaration] = {
    each.name: each.metadata["is"] for each in fields(Settings) if each.metadata
}
REPORTED = tuple(name for name, own in DECLARED.items() if own.stage == Stage.REPORT)
#: By name, the defaults of earlier releases where they differ from today's.
EARLIER = {name: own.earlier for name, own in DECLARED.items() if own.earlier is not None}


def check_names(
    given: Mapping[str, object], first: Stage = Stage.DATA, last: Stage = Stage.VIEW
) -> None:
    """Refuses a name that is not that of a setting of these stages."""
    known = [name for name, declared in DECLARED.items() if first <= declared.stage <= last]
    if unknown := [name for name in given if name not in known]:
        raise InputError("error.no_such_setting", name=unknown[0], known=known)


def _followed(old: Settings, new: Settings) -> dict[str, Any]:
    """The conventions that come with a new course, or that it has for a new kind of problem.
    In the second case, one that the user has changed stays."""
    before, after = old.conventions, new.conventions
    if new.fixed and not old.fixed and "standardize" in new.automatic and new.family.is_linear:
        # A value is fixed in the user's own units, unless they have asked for others.
        before["standardize"], after["standardize"] = old.standardize, False
    if new.course == old.course:
        return {n: v for n, v in after.items() if v != before[n] == getattr(old, n)}
    if not new.course:
        return after
    plain = {"standardize": False, "optimizer": Gd.name}
    after |= {name: value for name, value in plain.items() if name in new.automatic}
    if COURSES[new.course].has_alpha_and_c and new.task != "regression" and not (new.l1 or new.l2):
        # Its logistic regression has C = 1 unless told otherwise.
        after["l2"] = 1.0
    return after | {"log_base": math.e}


def _lapsed(old: Settings, new: Settings) -> dict[str, Any]:
    """The settings that made sense under `old` and no longer do, each with its new value."""
    lapsed: dict[str, Any] = {}
    has_other_outputs = (new.task == "multiclass") != (old.task == "multiclass")
    layouts = [(each.degree, each.family, each.intercept) for each in (old, new)]
    if has_other_outputs or layouts[0] != layouts[1]:
        lapsed |= {"start": None, "axes": None, "fixed": None}
    if _meaning_of_parameters(new) != _meaning_of_parameters(old):
        lapsed["start"] = None
        if new.fixed == old.fixed:
            lapsed["fixed"] = None
    if new.schedule != old.schedule and new.rate_formula and not new.rate_formula.has_rate:
        lapsed["learning_rate"] = None
    if new.family != old.family and not new.family.is_linear:
        lapsed["degree"] = 1
    if new.family.is_formula and new.uses_data and new.task == "multiclass":
        lapsed |= {"family": Linear(), "start": None}
    if new.rule.needs_hessian and not new.suits_newton:
        lapsed["optimizer"] = Gd.name
    if lapsed.get("optimizer", new.optimizer) != old.optimizer and "steps" in new.automatic:
        # Newton's few steps would not do for another rule.
        lapsed["steps"] = max(new.steps, Settings.steps)
    return lapsed


def _meaning_of_parameters(settings: Settings) -> object:
    names = "standardize", "scaling", "centre_powers", "scale_target"
    scaling = [settings.applying.get(name) or None for name in names]
    return *scaling, settings.has_orthogonal_terms, settings.loss.link, settings.task
