"""Writes the script that repeats a run, with only the code that this run needs."""

import math
from dataclasses import asdict
from string import Template
from textwrap import fill

from costlib.core.descent.pseudo_inverse import PseudoInverse
from costlib.core.descent.run import Run
from costlib.core.descent.steps import is_proximal
from costlib.core.families.formulas import Curve
from costlib.core.function import Function
from costlib.core.objective import Objective
from costlib.export.numpy_script.costs import CostCode, cost_code, helpers_for
from costlib.export.numpy_script.data import data_code, data_frames
from costlib.export.numpy_script.families import family_code, function_code
from costlib.export.numpy_script.loop import loop_code, newton_scale
from costlib.export.numpy_script.report import report_code
from costlib.export.numpy_script.textbook import BATCHES_CODE, BATCHES_IN_ORDER
from costlib.export.spreadsheet import zipped_csv
from costlib.text import Message, Translator
from costlib.text.translator import ENGLISH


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
    if formula := run.settings.rate_formula:
        functions = list(dict.fromkeys([*helpers_for(formula.tree), *functions]))
    imports = _imports(functions, data_file)
    opening = [_docstring(run, t), imports, _constants(run, constants, t), *data]
    working = [*functions, _batches(run), loop_code(run)]
    comments = t.section("share.script")
    filled = [Template(part).substitute(comments) for part in working if part]
    return "\n\n\n".join(["\n\n".join(opening), *filled]) + "\n\n" + report_code(run, t) + "\n"


def script_with_data(run: Run, t: Translator, stem: str) -> bytes:
    """A ZIP of the script and the CSV that it reads, whose marks are NumPy's in any language."""
    frames = (frame.rename(columns=_on_one_line) for frame in data_frames(run))
    script = {f"{stem}.py": standalone_script(run, t, f"{stem}.csv")}
    return zipped_csv(frames, ENGLISH, f"{stem}.csv", script)


def _on_one_line(name: str) -> str:
    return " ".join(name.split())


def _batches(run: Run) -> str:
    if not run.settings.batch_size:
        return ""
    return BATCHES_CODE if run.settings.shuffle else BATCHES_IN_ORDER


def _imports(functions: list[str], data_file: str | None) -> str:
    lines = ["import sys"]
    if any("math." in function for function in functions):
        lines.insert(0, "import math")
    if data_file:
        lines.append("from pathlib import Path")
    return "\n".join([*lines, "", "import numpy as np"])


def _docstring(run: Run, t: Translator) -> str:
    cost = f"cost.{run.objective.problem.cost.name}.name"
    optimizer = f"optimizer.{run.optimizer}.name"
    title = t("share.script.title", cost=Message(cost), optimizer=Message(optimizer))
    about = [t("share.script.about", cost=repr(float(run.costs[-1])))]
    if run.status == "diverged":
        about.append(t("share.script.diverged"))
    return f'"""{title}\n\n{fill(" ".join(about), 92)}\n"""'


def _constants(run: Run, own: dict[str, object], t: Translator) -> str:
    objective, settings = run.objective, run.settings
    values = _of_the_descent(run)
    values |= own
    if isinstance(objective.family, Curve):
        values["CURVE"] = objective.family.formula
    if objective.problem.cost.is_typed:
        values["FORMULA"] = objective.problem.cost.expression
    if _changes_base(objective):
        values["LOG_BASE"] = objective.settings.log_base
    written = {name: repr(value) for name, value in values.items()}
    below = settings.penalty_factor.partition("/")[2]
    share = {"": "", "2": " / 2", "m": " / {m}", "2m": " / (2 * {m})"}[below].format(
        m=len(objective.data)
    )
    written |= {
        n: f"{own!r}{share}" for n, own in (("L2", settings.l2), ("L1", settings.l1)) if own
    }
    comments = t.section("share.script.constants")
    return "\n".join(
        f"{name} = {code}" + (f"  # {comments[name]}" if name in comments else "")
        for name, code in written.items()
    )


def _of_the_descent(run: Run) -> dict[str, object]:
    objective, settings = run.objective, run.settings
    values: dict[str, object] = {"RATE": float(run.learning_rate), "STEPS": len(run.costs) - 1}
    if settings.tolerance is not None and not run.is_cut_short:
        values |= {"STEPS": settings.steps, "TOLERANCE": settings.tolerance}
    if objective.problem.fixed:
        values["FIXED"] = list(objective.problem.fixed)
    if run.decay != 1:
        values |= {"DECAY": float(run.decay), "DECAY_STEPS": max(settings.steps, 1)}
    values |= {name.upper(): float(value) for name, value in asdict(settings.rule).items()}
    if settings.rule.epsilon:
        values["EPSILON"] = run.epsilon
    if run.settings.rule.needs_hessian:
        values["FLAT"] = PseudoInverse.of(objective.problem, settings).flat
    if scale := newton_scale(run):
        values["SCALE"] = scale
    if settings.batch_size:
        values["BATCH_SIZE"] = settings.batch_size
    if settings.batch_size and settings.shuffle:
        values["SEED"] = settings.seed
    return values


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
        if run.is_a_sum:
            result = _summed(result)
        if _changes_base(objective):
            result += " / np.log(LOG_BASE)"
        if penalties[name]:
            result += f" + {penalties[name]}"
        functions.append("\n    ".join([f"def {name}(theta, X, y):", *working, f"return {result}"]))
    return functions


def _summed(mean: str) -> str:
    """The code for a mean over the rows, turned into that for their sum."""
    if "np.average" in mean:
        return f"len(y) * {mean}"
    return mean.replace("np.mean(", "np.sum(").replace(" / len(y)", "")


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
