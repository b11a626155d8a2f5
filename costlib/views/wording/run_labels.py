"""Names the runs of a comparison by what sets them apart."""

from collections.abc import Callable, Sequence

from costlib.core.descent.optimizers import settings_of
from costlib.text import Translator
from costlib.views.wording.names import unit
from costlib.workspace import Settings


def run_labels(runs: Sequence[Settings], t: Translator) -> list[str]:
    # In a race the optimisers' names are enough, and the table has their rates.
    race = len({settings.optimizer for settings in runs}) == len(runs)
    told = [describe for describe in _TRAITS if not (race and describe in _PACE)]
    traits = [[describe(settings, t) for settings in runs] for describe in told]
    differing = [words for words in traits if len(set(words)) > 1] or traits[:1]
    return [", ".join(filter(None, words)) or "—" for words in zip(*differing, strict=True)]


def _optimizer(settings: Settings, t: Translator) -> str:
    changed = [
        t(f"trait.{name}", value=value)
        for name in settings_of(settings.optimizer)
        if (value := getattr(settings, name)) != getattr(Settings, name)
    ]
    return " ".join([t(f"optimizer.{settings.optimizer}.short"), *changed])


def _batch(settings: Settings, t: Translator) -> str:
    size = settings.batch_size
    return t("trait.full_batch") if size is None else t("trait.batch", count=size)


def _if_set(name: str) -> Callable[[Settings, Translator], str]:
    def describe(settings: Settings, t: Translator) -> str:
        value = getattr(settings, name)
        return "" if value == getattr(Settings, name) else t(f"trait.{name}", value=value)

    return describe


_PACE = _if_set("learning_rate"), _if_set("decay")
_TRAITS: tuple[Callable[[Settings, Translator], str], ...] = (
    lambda settings, t: t(f"cost.{settings.cost}.short"),
    lambda settings, t: unit(settings.cost, settings.log_base, t),
    lambda settings, t: t("trait.standardised" if settings.standardize else "trait.raw"),
    _optimizer,
    _batch,
    *_PACE,
    *map(_if_set, ("delta", "l2", "degree", "steps", "seed")),
)
