"""How a run ended, for the app and for the offline page alike."""

import re
from dataclasses import replace
from html import escape

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.core.diagnosis.finding import Finding
from costlib.text import Message, Translator
from costlib.views.wording.equation import equation, writer
from costlib.views.wording.names import height_symbol, unit
from costlib.views.wording.quality import quality_sentence


def equation_cards(run: Run, t: Translator) -> str:
    """HTML: the fitted equation beside the exact optimum's."""
    objective, best = run.objective, run.verdict.best
    fitted, exact = [t("equation.diverged")], [t("equation.none")]
    if run.status != "diverged":
        fitted = equation(run.model, run, t)
    if best.attained:
        exact = equation(best.model, run, t) if best.is_landmark else [t("network.other")]
    kind = "best_found" if not best.certain else "exact" if best.attained else "infimum"
    kind = "unbounded" if best.is_unbounded else kind
    last, ideal = t("equation.fitted", count=len(run.costs) - 1), t(f"equation.{kind}")
    symbol = height_symbol(objective, t)
    cards = (
        _card("current", f"{last} · {symbol} {cost_text(run.costs[-1], run, t)}", fitted),
        _card("minimum", f"{ideal} · {symbol} {cost_text(best.cost, run, t)}", exact),
    )
    flat = (
        objective.problem.cost.piecewise_linear
        and objective.family.is_linear
        and run.status == "converged"
        and fitted != exact
    )
    remark = f"<small>{escape(t('equation.flat_floor'))}</small>" if flat else ""
    quality = f'<p class="cs-quality">{escape(quality_sentence(run, t))}</p>'
    return f'<div class="cs-equations">{"".join(cards)}</div>{remark}{quality}'


def cost_text(cost: float, run: Run, t: Translator) -> str:
    units = unit(run.objective.problem.cost, run.settings.log_base, t)
    return f"{writer(run.settings, t)(cost)} {units}".strip()


def rate_text(run: Run, t: Translator) -> str:
    first = t.number(run.learning_rate)
    if run.settings.schedule:
        return f"{first} → {t.number(run.rates[-1])}"
    return first if run.decay == 1 else f"{first} → {t.number(run.learning_rate * run.decay)}"


def in_table_lines(finding: Finding, run: Run, lines: Array | None) -> Message:
    """A finding's sentence, with rows numbered as `lines` numbers the user's table."""
    if lines is None or not finding.rows:
        return finding.message
    rows = lines[run.objective.data.rows[list(finding.rows)]].tolist()
    return replace(finding.message, values={**finding.message.values, "rows": rows})


def _card(kind: str, title: str, lines: list[str]) -> str:
    # A sign that was left behind at the end of a line would make its term look positive.
    signed = (line.replace(" − ", " −\u00a0").replace(" + ", " +\u00a0") for line in lines)
    # Nor may (year − 2020) be broken, or its end would read as a term.
    unbroken = (re.sub(r" (?=[−+]\u00a0[^()·]*\))", "\u00a0", line) for line in signed)
    body = "".join(f"<div>{escape(line)}</div>" for line in unbroken)
    return f'<div class="cs-equation cs-is-{kind}"><small>{escape(title)}</small>{body}</div>'
