"""What the offline page says about a run, as HTML: its set-up, its verdict and its equations."""

from functools import partial
from html import escape

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.core.diagnosis.cures import rerun
from costlib.core.diagnosis.diagnose import describe
from costlib.core.diagnosis.generalisation import overfitting
from costlib.core.evaluation.decisions import EVEN, border, has_two_classes
from costlib.text import Translator
from costlib.views.wording.names import family_name
from costlib.views.wording.outcome import equation_cards, in_table_lines, rate_text


def set_up(run: Run, t: Translator) -> str:
    """Plain text, since the page has no controls to read the settings from."""
    objective, plan = run.objective, run.plan
    parts = [t(f"optimizer.{run.optimizer}.name"), f"α = {rate_text(run, t)}"]
    if plan.batch_size:
        parts.append(t("share.page.batches", size=plan.batch_size))
    if not objective.problem.family.uses_data:
        return " · ".join(parts)
    cost = objective.problem.cost
    parts += [family_name(objective.family, t, by_formula=True)] * bool(objective.family)
    parts += [f"ℓ = {cost.expression}"] * cost.is_typed
    parts += [f"{name} = {t.number(value)}" for name, value in cost.constants.items()]
    parts += [t("trait.l1", value=objective.l1)] * bool(objective.l1)
    parts += [t("trait.named_l2", value=objective.l2)] * bool(objective.l2)
    parts += [t("group.balanced")] * bool(objective.class_weight)
    if has_two_classes(objective) and run.threshold != EVEN:
        shown = run.threshold if cost.gives_probabilities else border(run.threshold)
        parts.append(t("share.page.threshold", value=shown))
    if run.held_out:
        parts.append(t("share.page.held_out", count=len(run.held_out.data)))
    if objective.standardize:
        parts.append(t("share.page.standardised"))
    return " · ".join([*parts, t("summary.rows", count=len(objective.data))])


def verdict_html(run: Run, t: Translator, lines: Array | None) -> str:
    """`lines` numbers the rows of the user's table."""
    findings = "".join(
        f'<p class="finding {found.kind}">{escape(t(in_table_lines(found, run, lines)))}</p>'
        for found in filter(None, [*describe(run), overfitting(run, partial(rerun, run))])
    )
    return findings + equation_cards(run, t)
