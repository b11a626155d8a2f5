"""What the offline page says about a run, as HTML: its set-up, its verdict and its equations."""

from html import escape

from costlib.core.arrays import Array
from costlib.core.diagnosis import Finding, diagnose
from costlib.core.run import Run
from costlib.text import Message, Translator
from costlib.views.equation import equation
from costlib.views.names import unit


def set_up(run: Run, t: Translator) -> str:
    """Plain text, since the page has no controls to read the settings from."""
    objective, plan = run.objective, run._plan
    parts = [t(f"optimizer.{run.optimizer}.name"), f"α = {t.number(run.learning_rate)}"]
    if run.decay != 1:
        parts[-1] += f" → {t.number(run.learning_rate * run.decay)}"
    if plan.batch_size:
        parts.append(t("share.page.batches", size=plan.batch_size))
    if objective.cost == "huber":
        parts.append(f"δ = {t.number(objective.delta)}")
    if objective.l2:
        parts.append(f"λ = {t.number(objective.l2)}")
    if objective.standardize:
        parts.append(t("share.page.standardised"))
    return " · ".join([*parts, t("summary.rows", count=len(objective.data))])


def verdict_html(run: Run, t: Translator, lines: Array | None) -> str:
    """`lines` numbers the rows of the user's table."""
    findings = "".join(
        f'<p class="finding {finding.kind}">{escape(_sentence(finding, run, t, lines))}</p>'
        for finding in diagnose(run)
    )
    best = run._best
    fitted, exact = [t("equation.diverged")], [t("equation.none")]
    if run.status != "diverged":
        fitted = equation(run.model, run.objective.data, t)
    if best.attained:
        exact = equation(best.model, run.objective.data, t)
    kind = "best_found" if not best.certain else "exact" if best.attained else "infimum"
    last = t("equation.fitted", count=len(run.costs) - 1)
    cards = (
        _card("current", f"{last} · {_height(run, run.costs[-1], t)}", fitted),
        _card("minimum", f"{t(f'equation.{kind}')} · {_height(run, best.cost, t)}", exact),
    )
    return f'{findings}<div class="equations">{"".join(cards)}</div>'


def _sentence(finding: Finding, run: Run, t: Translator, lines: Array | None) -> str:
    message: Message = finding.message
    if lines is None or not finding.rows:
        return t(message)
    return t(message, rows=lines[run.objective.data.rows[list(finding.rows)]].tolist())


def _height(run: Run, cost: float, t: Translator) -> str:
    objective = run.objective
    symbol = t("readout.objective") if objective.l2 else "J ="
    return f"{symbol} {t.number(cost)} {unit(objective.cost, objective.log_base, t)}".strip()


def _card(kind: str, title: str, lines: list[str]) -> str:
    body = "".join(f"<div>{escape(line)}</div>" for line in lines)
    return f'<div class="equation {kind}"><small>{escape(title)}</small>{body}</div>'
