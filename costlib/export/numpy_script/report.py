"""The part of a script that prints its result, in the user's own units."""

from costlib.core.descent.run import Run
from costlib.text import Translator
from costlib.views.wording.names import height_title


def report_code(run: Run, t: Translator) -> str:
    objective, several = run.objective, run.model.task == "multiclass"
    family = run.model.family
    lines = _in_own_units(run, t) if family.is_linear else []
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
        held = f"({held}) * len(y) / len(y_held)" if run.is_a_sum else held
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


def _in_own_units(run: Run, t: Translator) -> list[str]:
    several = run.model.task == "multiclass"
    split = "theta[:, :-1], theta[:, -1]" if several else "theta[:-1], theta[-1]"
    if not run.settings.intercept:
        split = "theta, np.zeros(len(theta))" if several else "theta, 0.0"
    lines = [f"weights, intercept = {split}"]
    if run.settings.has_orthogonal_terms:
        lines.append("weights = weights @ mixing.T")
    if run.objective.standardize:
        lines.append(f"weights = weights / spread  # {t('share.script.original_units')}")
        lines.append("intercept = intercept - weights @ centre")
    return lines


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
