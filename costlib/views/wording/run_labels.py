"""Names the runs of a comparison by what sets them apart."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from costlib.core.families.formulas import Curve
from costlib.core.families.network import Network
from costlib.text import Translator
from costlib.text.numbers import DIGITS
from costlib.views.wording.names import cost_name, family_name, unit
from costlib.workspace import Settings

#: One setting of each run, in words. None where it does not apply to that run.
Trait = list[str | None]

_OPTIMIZER_SETTINGS = ("momentum", "rho", "beta1", "beta2")
_MOST_COORDINATES = 3


def run_labels(runs: Sequence[Settings], t: Translator) -> list[str]:
    """A setting is named where it differs among the runs to which it applies."""
    traits = _traits(runs, t)
    differing = [trait for trait in traits if len(set(trait) - {None}) > 1] or traits[
        : 1 if runs[0].uses_data else 2
    ]
    return [", ".join(filter(None, words)) for words in zip(*differing, strict=True)]


def numbered_runs(indices: Sequence[int], t: Translator) -> str:
    """As in "Run 2" and "Runs 1, 3 and 4"."""
    *others, last = (index + 1 for index in indices)
    return t("compare.runs", count=len(indices), others=others, last=last)


def _traits(runs: Sequence[Settings], t: Translator) -> list[Trait]:
    numbers = partial(_numbers, runs, t)
    # In a race the optimisers' names are enough, and the table has their rates.
    race = len({run.optimizer for run in runs}) == len(runs)
    return [
        [cost_name(run.cost, t, short=True) if run.uses_data else None for run in runs],
        [family_name(run.family, t, by_formula=True) for run in runs],
        numbers("tau", lambda run: run.loss.has_tau),
        [_own_constants(run, t) for run in runs],
        numbers("delta", lambda run: run.loss.has_delta),
        [unit(run.cost, run.log_base, t) or None for run in runs],
        [t("trait.standardised" if run.standardize else "trait.raw") for run in runs],
        [t(f"optimizer.{run.optimizer}.short") for run in runs],
        *(numbers(name, partial(_has_setting, name)) for name in _OPTIMIZER_SETTINGS),
        [_batch(run, t) for run in runs],
        *([] if race else [numbers("learning_rate"), _decays(runs, t)]),
        _penalties(runs, t) if any(run.l1 for run in runs) else numbers("l2"),
        [_class_weight(run, t) for run in runs],
        numbers("degree"),
        [t("trait.steps", count=run.steps) for run in runs],
        numbers("seed", lambda run: run.batch_size is not None or isinstance(run.family, Network)),
        [_start(run, t) for run in runs],
    ]


def _numbers(
    runs: Sequence[Settings],
    t: Translator,
    name: str,
    applies: Callable[[Settings], bool] = lambda _: True,
) -> Trait:
    digits = _digits_to_tell_apart((getattr(run, name) for run in runs if applies(run)), t)

    def words(value: float | None) -> str:
        if value is None:
            return t(f"trait.automatic.{name}")
        return t(
            f"trait.{name}", value=value if isinstance(value, int) else t.number(value, digits)
        )

    return [words(getattr(run, name)) if applies(run) else None for run in runs]


def _digits_to_tell_apart(values: Iterable[float | None], t: Translator) -> int:
    given = {value for value in values if value is not None}
    enough = (n for n in range(DIGITS, 17) if len({t.number(v, n) for v in given}) == len(given))
    return next(enough, 17)


def _own_constants(run: Settings, t: Translator) -> str | None:
    constants = run.loss.constants if run.loss.is_typed else {}
    words = [f"{name} = {t.number(value, 8)}" for name, value in constants.items()]
    if run.loss.is_typed and run.loss.takes_base:
        words.append(t("unit.other", base=run.log_base))
    return ", ".join(words) or None


def _penalties(runs: Sequence[Settings], t: Translator) -> Trait:
    def words(run: Settings) -> str:
        named = {"trait.l1": run.l1, "trait.named_l2": run.l2}
        parts = [t(key, value=t.number(value, 8)) for key, value in named.items() if value]
        return ", ".join(parts) or t("trait.no_penalty")

    return [words(run) for run in runs]


def _class_weight(run: Settings, t: Translator) -> str | None:
    return None if run.task == "regression" else t(f"trait.{run.class_weight or 'unweighted'}")


def _has_setting(name: str, run: Settings) -> bool:
    return name in run.optimizer_settings


def _batch(run: Settings, t: Translator) -> str:
    size = run.batch_size
    return t("trait.full_batch") if size is None else t("trait.batch", count=size)


def _decays(runs: Sequence[Settings], t: Translator) -> Trait:
    """With no decay asked for, a given rate is constant and an automatic one may shrink."""
    if all(run.decay is None for run in runs):
        return [None] * len(runs)
    return [
        t("trait.no_decay") if run.decay == 1 or (run.decay is None and run.learning_rate) else said
        for run, said in zip(runs, _numbers(runs, t, "decay"), strict=True)
    ]


def _start(run: Settings, t: Translator) -> str | None:
    own = tuple(run.family.start.values()) if isinstance(run.family, Curve) else (1.0, 1.0)
    if not run.start and isinstance(run.family, Network):
        return None
    if not (start := run.start or (own if run.family else ())) or not any(start):
        return t("trait.origin")
    shown = [t.number(value) for value in start[:_MOST_COORDINATES]]
    # A comma may be the decimal mark.
    return t("trait.start", point="; ".join(shown + ["…"] * (len(shown) < len(start))))
