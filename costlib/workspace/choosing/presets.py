"""The comparisons that every course makes, set up for the data in hand."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from costlib.core.arrays import round_down
from costlib.core.diagnosis.finding import AUTOMATIC_RATE
from costlib.core.errors import InputError
from costlib.core.evaluation.studies import strong_penalty
from costlib.core.limits import LARGEST_SEED
from costlib.core.settings import Settings
from costlib.workspace.results.results import Results

Runs = tuple[Settings, ...]


def preset(name: str, results: Results) -> Runs:
    """Raises `InputError`, with the reason, where the comparison does not suit the data."""
    if reason := why_not(name, results):
        raise InputError(reason)
    own = results.workspace.settings
    # Plain descent seldom gets a curve anywhere, and these two make their point with any rule.
    keeps_rule = own.family.kind == "curve" and name in ("rates", "mse_mae")
    optimizer = own.optimizer if keeps_rule else "gd"
    plain = own.changed(optimizer=optimizer, **AUTOMATIC_RATE, schedule=None, batch_size=None)
    return PRESETS[name](results, replace(plain, automatic=own.automatic))


def why_not(name: str, results: Results) -> str | None:
    settings = results.workspace.settings
    regression, kind = settings.task == "regression", settings.family.kind
    if name == "starts" and kind != "network":
        return "preset.needs_network"
    if kind == "function" and name not in ("rates", "optimizers"):
        return "preset.needs_data"
    if name == "scaling" and (kind == "curve" or settings.fixed):
        return "preset.needs_scaling"
    if name in ("mse_mae", "half") and not regression:
        return "preset.needs_numbers"
    if name == "penalties" and (kind != "linear" or len(results.dataset(settings).features) < 2):
        return "preset.needs_weights"
    return "preset.needs_classes" if name == "bases" and regression else None


def point_of(name: str, results: Results) -> str:
    """The key of what the preset on screen shows."""
    if name == "rates":
        _, right, large = map(results.run, results.workspace.comparison)
        if not results.workspace.settings.family.is_linear:
            return "preset.rates.point_nonlinear"
        if large.costs[-1] <= right.costs[-1] and not right.verdict.best.attained:
            return "preset.rates.point_separable"
    return f"preset.{name}.point"


def _pinned(results: Results, base: Settings, share: float = 1.0) -> Settings:
    """An automatic rate would cancel the very difference that is on show."""
    run = results.run(base)
    decay = None if run.decay == 1 else run.decay
    return replace(base, learning_rate=round_down(share * run.learning_rate), decay=decay)


def _rates(results: Results, base: Settings) -> Runs:
    right = _pinned(results, base)
    rate, limit = results.run(base).learning_rate, results.objective(base).stable_rate()
    # Only a squared cost has a sharp limit. The others need far more to go visibly wrong.
    large = 1.2 * limit if limit and base.loss.quadratic else 30 * rate
    small = replace(right, learning_rate=round_down(rate / 30, 1))
    return small, right, replace(right, learning_rate=round_down(large), decay=None)


def _optimizers(results: Results, base: Settings) -> Runs:
    # Only at one rate does the race show what momentum adds. The other rules' rates are lengths.
    tuned = (_pinned(results, base.changed(optimizer=name)) for name in ("momentum", "nesterov"))
    shared = min(tuned, key=lambda settings: settings.learning_rate or 0)
    alike = (shared.changed(optimizer=name) for name in ("gd", "momentum", "nesterov"))
    return *alike, *(base.changed(optimizer=name) for name in ("adagrad", "rmsprop", "adam"))


def _batches(results: Results, base: Settings) -> Runs:
    single = results.run(replace(base, batch_size=1, decay=1.0))
    rate = min(2 * single.learning_rate, results.run(base).learning_rate)
    whole = replace(base, learning_rate=round_down(rate))
    size = max(min(len(results.dataset(base)) // 4, 32), 2)
    return whole, replace(whole, batch_size=size), replace(whole, batch_size=1)


def _scaling(results: Results, base: Settings) -> Runs:
    return tuple(replace(base, standardize=choice, start=None) for choice in (False, True))


def _mse_mae(results: Results, base: Settings) -> Runs:
    return base.changed(cost="mse"), base.changed(cost="mae")


def _half(results: Results, base: Settings) -> Runs:
    whole = _pinned(results, base.changed(cost="mse", l1=0.0, l2=0.0))
    return whole, whole.changed(cost="half_mse")


def _reductions(results: Results, base: Settings) -> Runs:
    summed = _pinned(results, base.changed(reduction="sum", l1=0.0, l2=0.0))
    return summed, replace(summed, reduction="mean")


def _bases(results: Results, base: Settings) -> Runs:
    cost = base.cost if base.loss.logarithmic else "binary_cross_entropy"
    nats = _pinned(results, base.changed(cost=cost, log_base=math.e, l1=0.0, l2=0.0), share=0.5)
    return nats, replace(nats, log_base=2.0)


def _penalties(results: Results, base: Settings) -> Runs:
    bare = replace(base, l1=0.0, l2=0.0)
    strong = partial(strong_penalty, results.objective(bare))
    l2, l1 = round_down(strong("l2") / 40, 1), round_down(strong("l1") / 3, 1)
    return replace(bare, l2=l2), replace(bare, l1=l1)


def _starts(results: Results, base: Settings) -> Runs:
    own = _pinned(results, replace(results.workspace.settings, start=None))
    return tuple(replace(own, seed=(own.seed + k) % LARGEST_SEED) for k in range(4))


#: A comparison that does not apply is listed, with its reason, only for these.
LISTED_REASONS = ("preset.needs_numbers", "preset.needs_classes")
PRESETS: dict[str, Callable[[Results, Settings], Runs]] = {
    "rates": _rates,
    "optimizers": _optimizers,
    "batches": _batches,
    "scaling": _scaling,
    "mse_mae": _mse_mae,
    "half": _half,
    "sum_mean": _reductions,
    "bases": _bases,
    "penalties": _penalties,
    "starts": _starts,
}
