"""Writes the script that repeats a run, with only the code that this run needs."""

import math
from dataclasses import asdict
from string import Template
from textwrap import fill

from costlib.core.descent.pseudo_inverse import PseudoInverse
from costlib.core.descent.run import Run
from costlib.core.descent.steps import DUST, is_proximal
from costlib.core.families.formulas import Curve
from costlib.core.function import Function
from costlib.core.objective import Objective
from costlib.export.numpy_script.costs import CostCode, cost_code, helpers_for
from costlib.export.numpy_script.data import data_code, data_frames
from costlib.export.numpy_script.families import family_code, function_code
from costlib.export.numpy_script.textbook import BATCHES_CODE, NEWTON_IN_A_BASIS, UPDATE_CODE
from costlib.export.spreadsheet import zipped_csv
from costlib.text import Message, Translator
from costlib.text.translator import ENGLISH
from costlib.views.wording.names import height_title


def standalone_script(run: Run, t: Translator, data_file: str | None = None) -> str:
    family, with_hessian = run.objective.family, run.settings.rule.needs_hessian
    if isinstance(family, Function):
        constants, data = dict[str, object](), []
        functions = [*helpers_for(family.tree, *family.bends), *function_code(family, with_hessian)]
    else:
        model = family_code(run.objective)
        code = cost_code(run.objective, model, with_hessian)
        constants, data = {**model.constants, **code.constants}, [data_code(run, t, data_file)]
        functions = [*code.helpers, *model.functions, *_functions(run, code, model.is_weight)]
    imports = _imports(functions, data_file)
    opening = [_docstring(run, t), imports, _constants(run, constants, t), *data]
    working = [*functions, BATCHES_CODE if run.settings.batch_size else "", _loop(run)]
    comments = t.section("share.script")
    filled = [Template(part).substitute(comments) for part in working if part]
    return "\n\n\n".join(["\n\n".join(opening), *filled]) + "\n\n" + _report(run, t) + "\n"


def script_with_data(run: Run, t: Translator, stem: str) -> bytes:
    """A ZIP of the script and the CSV that it reads, whose marks are NumPy's in any language."""
    frames = (frame.rename(columns=_on_one_line) for frame in data_frames(run))
    script = {f"{stem}.py": standalone_script(run, t, f"{stem}.csv")}
    return zipped_csv(frames, ENGLISH, f"{stem}.csv", script)


def _on_one_line(name: str) -> str:
    return " ".join(name.split())


def _imports(functions: list[str], data_file: str | None) -> str:
    lines = ["import sys"]
    if any("math." in function for function in functions):
        lines.insert(0, "import math")
    if data_file:
        lines.append("from pathlib import Path")
    return "\n".join([*lines, "", "import numpy as np"])


def _docstring(run: Run, t: Translator) -> str:
    cost, optimizer = (
        f"cost.{run.objective.problem.cost.name}.name",
        f"optimizer.{run.optimizer}.name",
    )
    title = t("share.script.title", cost=Message(cost), optimizer=Message(optimizer))
    about = [t("share.script.about", cost=repr(float(run.costs[-1])))]
    if run.status == "diverged":
        about.append(t("share.script.diverged"))
    return f'"""{title}\n\n{fill(" ".join(about), 92)}\n"""'


def _constants(run: Run, own: dict[str, object], t: Translator) -> str:
    objective, settings = run.objective, run.settings
    values: dict[str, object] = {"RATE": float(run.learning_rate), "STEPS": len(run.costs) - 1}
    if run.decay != 1:
        values |= {"DECAY": float(run.decay), "DECAY_STEPS": max(settings.steps, 1)}
    values |= {name.upper(): float(value) for name, value in asdict(settings.rule).items()}
    if settings.rule.epsilon:
        values["EPSILON"] = run.epsilon
    if run.settings.rule.needs_hessian:
        values["FLAT"] = PseudoInverse.of(objective.problem, settings).flat
    if scale := _newton_scale(run):
        values["SCALE"] = scale
    if settings.batch_size:
        values |= {"BATCH_SIZE": settings.batch_size, "SEED": settings.seed}
    values |= own
    if isinstance(objective.family, Curve):
        values["CURVE"] = objective.family.formula
    if objective.problem.cost.is_typed:
        values["FORMULA"] = objective.problem.cost.expression
    if _changes_base(objective):
        values["LOG_BASE"] = objective.settings.log_base
    values |= {
        name: value
        for name, value in (("L2", objective.settings.l2), ("L1", objective.settings.l1))
        if value
    }
    comments = t.section("share.script.constants")
    return "\n".join(
        f"{name} = {value!r}" + (f"  # {comments[name]}" if name in comments else "")
        for name, value in values.items()
    )


def _newton_scale(run: Run) -> list[float]:
    """Empty where the script can do without."""
    if not run.settings.rule.needs_hessian:
        return []
    scale = PseudoInverse.of(run.objective.problem, run.settings).scale
    return list(map(float, scale)) if (scale != 1).any() else []


def _newton_has_a_basis(run: Run) -> bool:
    return PseudoInverse.of(run.objective.problem, run.settings).basis is not None


def _changes_base(objective: Objective) -> bool:
    return objective.problem.cost.logarithmic and objective.settings.log_base != math.e


def _functions(run: Run, code: CostCode, is_weight: str) -> list[str]:
    objective, penalties = run.objective, _penalties(run)
    parts = {"cost": code.value, "gradient": code.gradient}
    if run.settings.rule.needs_hessian:
        parts["hessian"] = code.hessian
    functions = []
    if penalties["cost"]:
        functions.append(f"is_weight = {is_weight}  # $penalty")
        functions.append(f"def penalty(theta):\n    return {penalties['cost']}")
        penalties["cost"] = "penalty(theta)"
    for name, (*working, result) in parts.items():
        if _changes_base(objective):
            result += " / np.log(LOG_BASE)"
        if penalties[name]:
            result += f" + {penalties[name]}"
        functions.append("\n    ".join([f"def {name}(theta, X, y):", *working, f"return {result}"]))
    return functions


def _penalties(run: Run) -> dict[str, str]:
    """What the penalties add to each function."""
    terms: dict[str, list[str]] = {"cost": [], "gradient": [], "hessian": []}
    if run.settings.l2:
        terms["cost"].append("L2 * np.sum((theta * is_weight) ** 2)")
        terms["gradient"].append("2 * L2 * theta * is_weight")
        terms["hessian"].append("2 * L2 * np.diag(np.resize(is_weight, theta.size))")
    if run.settings.l1:
        terms["cost"].append("L1 * np.sum(abs(theta) * is_weight)")
        if not is_proximal(run.objective.problem, run.settings):
            terms["gradient"].append("L1 * np.sign(theta) * is_weight")
        terms["hessian"].append("L1 * np.diag(is_weight / np.where(theta, abs(theta), np.inf))")
    return {name: " + ".join(parts) for name, parts in terms.items()}


def _loop(run: Run) -> str:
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
    lines = [f"theta = {first}  # ${about}"]
    lines += [f"{name} = np.zeros_like(theta)" for name in run.settings.rule.memory]
    rows, rate = "theta, X, y" if family.uses_data else "theta", "RATE"
    head = "for step in range(STEPS):"
    if run.settings.batch_size:
        rows, head = "theta, X[rows], y[rows]", "for step, rows in zip(range(STEPS), batches()):"
    body = [f"g = gradient({rows})"]
    if run.settings.l1 and not is_proximal(run.objective.problem, run.settings):
        body.append(f"g[abs(g) < {DUST} * abs(g).max()] = 0  # $dust")
    if run.decay != 1:
        rate = "rate"
        body.append("rate = RATE * DECAY ** (step / DECAY_STEPS)")
    scaled = " / np.outer(SCALE, SCALE)" if _newton_scale(run) else ""
    update = UPDATE_CODE[run.optimizer]
    if run.settings.rule.needs_hessian and _newton_has_a_basis(run):
        lines.append('basis = np.linalg.inv(np.linalg.qr(X, mode="r"))  # $basis')
        rows, update = (
            rows.replace("theta, X", "np.linalg.solve(basis, theta), X", 1),
            NEWTON_IN_A_BASIS,
        )
        rows = rows.replace(", y", " @ basis, y")
    body += [line.format(rate=rate, rows=rows, scaled=scaled) for line in update]
    if is_proximal(run.objective.problem, run.settings):
        shrunk = f"np.maximum(abs(theta) - {rate} * L1 * is_weight, 0)"
        body.append(f"theta = np.sign(theta) * {shrunk}  # $proximal")
    return "\n".join([*lines, "\n    ".join([head, *body])])


def _report(run: Run, t: Translator) -> str:
    objective, several = run.objective, run.model.task == "multiclass"
    family, lines = run.model.family, []
    if family.is_linear:
        split = "theta[:, :-1], theta[:, -1]" if several else "theta[:-1], theta[-1]"
        lines.append(f"weights, intercept = {split}")
    if run.settings.has_orthogonal_terms:
        lines.append("weights = weights @ mixing.T")
    if family.is_linear and objective.standardize:
        lines.append(f"weights = weights / deviation  # {t('share.script.original_units')}")
        lines.append("intercept = intercept - weights @ mean")
    final = t("share.script.final", height=height_title(objective, t))
    lines += [
        "final_cost = cost(theta, X, y)" if family.uses_data else "final_cost = cost(theta)",
        "",
    ]
    lines += [f"# {t('share.script.any_output')}", _PRINT_ANYTHING, f"print({final!r}, final_cost)"]
    if run.held_out:
        held = "cost(theta, X_held, y_held)"
        if objective.problem.penalty:
            held += " - penalty(theta)"
        lines.append(f"print({t('share.script.final_held_out')!r}, {held})")
    if not family.is_linear:
        named = [
            f"for name, value in zip({family.names!r}, theta):",
            '    print(f"  {name}:", value)',
        ]
        return "\n".join(lines + named if family.is_formula else lines)
    intercept = repr(t("share.script.intercept"))
    if several:
        return "\n".join(lines) + _PRINT_EACH_CLASS.format(intercept=intercept)
    subject, cost = "TARGET", objective.problem.cost
    if cost.task == "binary":
        subject = f'f"{"P" if cost.gives_probabilities else "z"}({{TARGET}} = {{CLASSES[1]}})"'
    elif not cost.in_target_units:
        subject = 'f"ln({TARGET})"'
    return "\n".join(lines) + _PRINT_MODEL.format(subject=subject, intercept=intercept)


# A notebook's output cannot be reconfigured, and needs no such help.
_PRINT_ANYTHING = """\
if hasattr(sys.stdout, "reconfigure"):
    sys.stdout.reconfigure(errors="backslashreplace")"""

_PRINT_MODEL = """
print({subject})
for name, weight in zip(FEATURES, weights):
    print(f"  {{name}}:", weight)
print(" ", {intercept}, intercept)"""

_PRINT_EACH_CLASS = """
for label, own_weights, own_intercept in zip(CLASSES, weights, intercept):
    print(TARGET, "=", label)
    for name, weight in zip(FEATURES, own_weights):
        print(f"  {{name}}:", weight)
    print(" ", {intercept}, own_intercept)"""
