"""Whether a run's model is any good, in plain words."""

from costlib.core.descent.run import Run
from costlib.text import Message, Translator


def quality_sentence(run: Run, t: Translator) -> str:
    """Plain text, and empty for a run that diverged."""
    if run.diverged or not run.objective.family.uses_data:
        return ""
    where = Message(
        f"quality.on_{'held_out' if run.held_out else 'training'}", {"count": len(run.judged.data)}
    )
    return t("quality.sentence", where=where, figures=_figures(run, "long", t))


def quality_in_short(run: Run, t: Translator) -> str:
    return "—" if run.diverged else t(_figures(run, "short", t))


def _figures(run: Run, form: str, t: Translator) -> Message:
    found, data = run.quality(), run.objective.data
    if found.accuracy is None:
        if found.typical_error is None:
            return Message(f"quality.{form}.undefined")
        error = f"{t.number(found.typical_error, 3)} {data.units.get(data.target, '')}".strip()
        r2 = "—" if found.r2 is None else t.number(found.r2, places=3 if found.r2 > -1e4 else None)
        values: dict[str, object] = {"target": data.target, "error": error, "r2": r2}
        return Message(f"quality.{form}.numbers", values)
    shares = {
        name: getattr(found, name)
        for name in ("accuracy", "baseline_accuracy", "precision", "recall")
    }
    values = {name: "—" if share is None else _percent(share, t) for name, share in shares.items()}
    kind = "two_classes" if form == "long" and found.recall is not None else "classes"
    return Message(f"quality.{form}.{kind}", values | {"label": found.largest_class})


def _percent(share: float, t: Translator) -> str:
    return f"{t.number(100 * share, places=1)}%"
