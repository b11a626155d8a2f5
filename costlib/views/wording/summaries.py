"""What each folded group of controls holds, in one line."""

from costlib.core.descent.run import Run
from costlib.core.families.formulas import Surface
from costlib.text import Translator
from costlib.views.wording.formulas import cost_formula, family_formula
from costlib.views.wording.names import cost_name, family_name
from costlib.workspace import Settings


def headline(settings: Settings, run: Run | None, t: Translator) -> tuple[str, str]:
    """What is being minimised: its name, and its formula."""
    if isinstance(settings.family, Surface):
        return t("cost.function.name"), family_formula(settings.family, t)
    cost = run.objective.problem.cost if run else settings.loss
    extras = settings.l2, settings.l1, bool(settings.class_weight)
    return cost_name(settings.cost, t), cost_formula(cost, t, settings.log_base, *extras)


def penalty_summary(settings: Settings, t: Translator) -> str:
    if settings.l1 and settings.l2:
        return t("group.both_penalties", l1=settings.l1, l2=settings.l2)
    if settings.l1:
        return t("group.l1", strength=settings.l1)
    return t("group.l2", strength=settings.l2) if settings.l2 else t("group.no_penalty")


def model_summary(settings: Settings, inputs: int, t: Translator) -> str:
    cost = settings.loss
    straight = "line" if cost.task == "regression" and inputs == 1 else "regression"
    curved = "exponential" if cost.task == "regression" else cost.task
    shape = curved if cost.link.saturates else straight
    parts = [
        t("group.degree", degree=settings.degree) if settings.degree > 1 else t(f"group.{shape}")
    ]
    if settings.family:
        parts = [family_name(settings.family, t)]
    parts += [t("group.standardised")] * (settings.standardize and not settings.family)
    parts += [t("group.balanced")] * bool(settings.class_weight)
    moved = settings.task != "regression" and settings.threshold != Settings.threshold
    return ", ".join(parts + [t("group.threshold")] * moved)


def training_summary(settings: Settings, t: Translator) -> str:
    plain = settings.optimizer == Settings.optimizer
    parts = [t("group.plain") if plain else t(f"optimizer.{settings.optimizer}.short")]
    parts.append(t("group.steps", count=settings.steps))
    if settings.batch_size:
        parts.append(t("group.batches", size=settings.batch_size))
    if settings.decay not in (None, 1):
        parts.append(t("group.decay"))
    return ", ".join(
        parts + [t("group.start")] * (settings.start is not None and settings.uses_data)
    )
