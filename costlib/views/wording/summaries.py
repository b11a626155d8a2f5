"""What each folded group of controls holds, in one line."""

from costlib.core.courses import course_named
from costlib.core.descent.run import Run
from costlib.core.function import Function
from costlib.core.settings import EVEN
from costlib.text import Message, Translator
from costlib.text.translator import shorten
from costlib.views.wording.formulas import cost_formula, family_formula
from costlib.views.wording.names import cost_name, family_name
from costlib.workspace import Settings


def headline(settings: Settings, run: Run | None, t: Translator) -> tuple[str, str]:
    """What is being minimised: its name, and its formula."""
    if isinstance(settings.family, Function):
        return t("cost.function.name"), family_formula(settings.family, t)
    cost = run.objective.problem.cost if run else settings.loss
    title = cost_name(settings.cost, t)
    if settings.reduction == "sum":
        title = t(
            f"cost.summed.{cost.name}"
            if t.has(f"cost.summed.{cost.name}")
            else "cost.summed.other",
            name=title,
        )
    return title, cost_formula(cost, t, settings)


def penalty_summary(settings: Settings, t: Translator) -> str:
    if course_named(settings.course).has_alpha_and_c and bool(settings.l1) != bool(settings.l2):
        kind, strength = "l1" if settings.l1 else "l2", settings.l1 or settings.l2
        if settings.task == "regression":
            return t(f"group.{kind}_alpha", strength=strength)
        return t(f"group.{kind}_c", strength=1 / strength)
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
    if not settings.family.is_linear:
        parts = [family_name(settings.family, t)]
    else:
        parts = [
            t("group.degree" if settings.degree > 1 else f"group.{shape}", degree=settings.degree)
        ]
        if settings.standardize:
            parts.append(t("group.standardised"))
    if settings.course:
        parts.insert(0, t(f"course.{settings.course}.short"))
    if not settings.applying.get("intercept", True):
        parts.append(t("trait.intercept_false"))
    if settings.fixed:
        parts.append(t("group.fixed", count=len(settings.fixed)))
    if settings.class_weight:
        parts.append(t("group.balanced"))
    if settings.applying.get("threshold", EVEN) != EVEN:
        parts.append(t("group.threshold"))
    return ", ".join(parts)


def training_summary(settings: Settings, t: Translator) -> str:
    plain = settings.optimizer == Settings.optimizer
    parts = [t("group.plain") if plain else t(f"optimizer.{settings.optimizer}.short")]
    parts.append(t("group.steps", count=settings.steps))
    if settings.batch_size:
        parts.append(t("group.batches", size=settings.batch_size))
    if settings.decay not in (None, 1) or settings.schedule:
        parts.append(t("group.decay"))
    if settings.tolerance is not None:
        parts.append(t("trait.tolerance", value=settings.tolerance))
    if settings.start is not None and settings.uses_data:
        parts.append(t("group.start"))
    return ", ".join(parts)


def what_is_happening(run: Run, t: Translator) -> Message:
    """One plain sentence, in the data's own words."""
    data, settings = run.objective.data, run.settings
    if not settings.uses_data:
        return Message("way_in.function")
    model = (
        "model" if not settings.family.is_linear or data.degree > 1 or data.inputs > 1 else "line"
    )
    source = (
        shorten(data.features[0], 30)
        if data.inputs == 1
        else t("way_in.columns", count=data.inputs)
    )
    key = model if settings.task == "regression" else "classes"
    return Message(f"way_in.{key}", {"target": shorten(data.target, 30), "source": source})
