"""The part of a script that descends. `$name` stands for a comment."""

from textwrap import fill

from costlib.core.descent.pseudo_inverse import PseudoInverse
from costlib.core.descent.run import Run
from costlib.core.descent.steps import DUST, is_proximal
from costlib.core.expressions.writing import numpy_code
from costlib.export.numpy_script.textbook import (
    NEWTON_IN_A_BASIS,
    UPDATE_CODE,
)


def loop_code(run: Run) -> str:
    family, lines = run.model.family, [_start(run)]
    lines += [f"{name} = np.zeros_like(theta)" for name in run.settings.rule.memory]
    rows, rate = "theta, X, y" if family.uses_data else "theta", "RATE"
    head = "for step in range(STEPS):"
    if run.settings.batch_size:
        rows, head = "theta, X[rows], y[rows]", "for step, rows in zip(range(STEPS), batches()):"
    body = [f"g = gradient({rows})"]
    if run.settings.l1 and not is_proximal(run.objective.problem, run.settings):
        body.append(f"g[abs(g) < {DUST} * abs(g).max()] = 0  # $dust")
    if run.objective.problem.fixed:
        body.append("g.flat[FIXED] = 0  # $fixed")
    if not run.is_steady:
        rate = "rate"
        body.append(f"rate = {_changing_rate(run)}")
    before, after = _stopping(run)
    body += before
    scaled = " / np.outer(SCALE, SCALE)" if newton_scale(run) else ""
    update = UPDATE_CODE[run.optimizer]
    if run.settings.rule.needs_hessian and _newton_has_a_basis(run):
        lines.append('basis = np.linalg.inv(np.linalg.qr(X, mode="r"))  # $basis')
        rows = rows.replace("theta, X", "np.linalg.solve(basis, theta), X", 1)
        update = NEWTON_IN_A_BASIS
        rows = rows.replace(", y", " @ basis, y")
    if run.settings.rule.needs_hessian and run.objective.problem.fixed:
        scaled += " * np.outer(*[~np.isin(range(theta.size), FIXED)] * 2)"
    body += [line.format(rate=rate, rows=rows, scaled=scaled) for line in update]
    if is_proximal(run.objective.problem, run.settings):
        shrunk = f"np.maximum(abs(theta) - {rate} * L1 * is_weight, 0)"
        body.append(f"theta = np.sign(theta) * {shrunk}  # $proximal")
        if fixed := run.objective.problem.fixed:
            body.append(f"theta.flat[FIXED] = {list(fixed.values())}")
    return "\n".join([*lines, "\n    ".join([head, *body, *after])])


def _start(run: Run) -> str:
    start, several, family = run.params[0], run.model.task == "multiclass", run.model.family
    about = "own_start" if not family.is_linear else "start_classes" if several else "start"
    if not family.is_linear:
        first = fill(
            f"np.array({start.tolist()})", 92, subsequent_indent="    ", break_on_hyphens=False
        )
    elif start.any():
        shaped = run.objective.problem.linear.shaped(start) if several else start
        first = f"np.array({shaped.tolist()})"
    else:
        first = "np.zeros((len(CLASSES), X.shape[1]))" if several else "np.zeros(X.shape[1])"
    return f"theta = {first}  # ${about}"


def _changing_rate(run: Run) -> str:
    if not (formula := run.settings.rate_formula):
        return "RATE * DECAY ** (step / DECAY_STEPS)"
    code = numpy_code(formula.tree, {"t": "float(step)", "α": "RATE"}.__getitem__)
    if formula.own_rate in (None, run.learning_rate):
        return code
    return f"({code}) * RATE / {formula.own_rate!r}"


def _stopping(run: Run) -> tuple[list[str], list[str]]:
    """The lines that test the tolerance, before a step's update and after it."""
    settings = run.settings
    if settings.tolerance is None or run.is_cut_short:
        return [], []
    stop = ["if {} <= TOLERANCE:", "    break"]
    if settings.stop_on == "gradient":
        pull = "g"
        if is_proximal(run.objective.problem, settings):
            at_a_corner = "np.maximum(abs(g) - L1 * is_weight, 0)"
            pull = f"np.where(theta, g + L1 * is_weight * np.sign(theta), {at_a_corner})"
        return [stop[0].format(f"np.linalg.norm({pull})"), stop[1]], []
    rows = ", X, y" if settings.uses_data else ""
    change = "np.linalg.norm(theta - last)"
    if settings.stop_on == "cost":
        change = f"abs(cost(theta{rows}) - cost(last{rows}))"
    return ["last = theta"], [stop[0].format(change), stop[1]]


def newton_scale(run: Run) -> list[float]:
    """Empty where the script can do without."""
    if not run.settings.rule.needs_hessian:
        return []
    scale = PseudoInverse.of(run.objective.problem, run.settings).scale
    return list(map(float, scale)) if (scale != 1).any() else []


def _newton_has_a_basis(run: Run) -> bool:
    return PseudoInverse.of(run.objective.problem, run.settings).basis is not None
