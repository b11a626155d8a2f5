"""What each folded group of controls holds, in one line."""

from costlib.text import Translator
from costlib.workspace import Settings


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
    parts += [t("group.standardised")] * settings.standardize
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
    return ", ".join(parts + [t("group.start")] * (settings.start is not None))
