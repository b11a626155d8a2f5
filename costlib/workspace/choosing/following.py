"""Whatever the user has not chosen follows the problem: it is chosen again when that changes."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from costlib.core.diagnosis.finding import changes_problem
from costlib.core.errors import InputError
from costlib.core.families.formulas import Curve
from costlib.core.settings import Settings
from costlib.text import Translator
from costlib.workspace.choosing.arriving import arriving, is_tame
from costlib.workspace.results.examples import examples_of
from costlib.workspace.results.results import Incomplete, Results
from costlib.workspace.sketch import shown_rows
from costlib.workspace.workspace import Workspace

_LASTING = ("reduction", "penalty_factor", "scaling", "notation", "shuffle")


def after_new_columns(workspace: Workspace, t: Translator) -> Workspace:
    """Chooses again for a workspace whose table, features or target are new."""
    if not workspace.features:
        return workspace
    settings = workspace.settings
    if isinstance(curve := settings.family, Curve):
        workspace = workspace.with_features(with_x_first(workspace, t)[:1])
        settings = replace(workspace.settings, family=curve.restarted())
    may_stay_raw = workspace.source.kind == "upload"
    return replace(workspace, settings=_chosen(workspace, settings, t, may_stay_raw))


def with_course_of(old: Workspace, new: Workspace, t: Translator) -> Workspace:
    """New data goes on under the course and the conventions that were in use."""
    settings, usual = old.settings, old.settings.conventions
    own = {name: getattr(settings, name) for name in _LASTING}
    own = {name: value for name, value in own.items() if value != usual[name]}
    if not (settings.course or own):
        return new
    return after_changes(new, t, course=settings.course, **own)


def after_changes(workspace: Workspace, t: Translator, **changes: Any) -> Workspace:
    """Applies the user's changes to the settings, and chooses again if they change the problem."""
    changed = workspace.with_settings(**changes)
    if becomes_a_curve(workspace.settings, changed.settings) and len(changed.features) > 1:
        narrowed = changed.with_features(with_x_first(changed, t)[:1])
        changed = replace(narrowed, settings=changed.settings)
    return replace(changed, settings=following(changed, workspace.settings, changed.settings, t))


def following(workspace: Workspace, old: Settings, new: Settings, t: Translator) -> Settings:
    """`new`, with the app's choices made again if its problem is another than that of `old`."""
    if isinstance(curve := new.family, Curve) and new.loss.link != old.loss.link:
        # The curve is now another quantity, such as the log of a count.
        new = replace(new, family=curve.restarted())
    differing = {name: v for name, v in new.applying.items() if v != getattr(old, name)}
    return _chosen(workspace, new, t) if changes_problem(differing) else new


def becomes_a_curve(old: Settings, new: Settings) -> bool:
    return isinstance(new.family, Curve) and not isinstance(old.family, Curve)


def with_x_first(workspace: Workspace, t: Translator) -> tuple[str, ...]:
    """The features, led by the one that a curve should take: that which best explains the target
    through a polynomial of low degree."""

    def unexplained(feature: str) -> float:
        with suppress(InputError):
            data = examples_of(workspace.source, [feature], workspace.target, None, t)
            data = data.take(shown_rows(len(data)))
            x, y = data.x[:, 0], data.y
            if not data.categories and np.ptp(x) and np.ptp(y):
                degree = int(np.clip(len(x) // 5, 1, 9))
                terms = np.polynomial.legendre.legvander(2 * (x - x.min()) / np.ptp(x) - 1, degree)
                return float(np.var(y - terms @ np.linalg.lstsq(terms, y)[0]) / y.var())
        return np.inf

    best = min(workspace.features, key=unexplained)
    return best, *(name for name in workspace.features if name != best)


def _chosen(
    workspace: Workspace, settings: Settings, t: Translator, may_stay_raw: bool = False
) -> Settings:
    results = Results(replace(workspace, settings=settings, comparison=()), t)
    is_a_line = settings.family.is_linear and settings.degree == 1
    # A course's exercise, and a fixed value, are in the user's own units.
    is_literal = bool(settings.course or settings.fixed)
    results.admit()
    with results.turn([settings]), suppress(Incomplete):
        if (
            "standardize" in settings.automatic
            and (may_stay_raw or not is_a_line)
            and not is_literal
        ):
            stays_raw = is_a_line and is_tame(results.dataset(settings))
            if settings.standardize == stays_raw:
                rescaled = settings.changed(standardize=not stays_raw)
                settings = replace(rescaled, automatic=settings.automatic)
        if isinstance(settings.family, Curve) and settings.family.needs_start:
            # The start is kept as numbers, so that a link gives the same run in every release.
            settings = replace(settings, family=results.objective(settings).family)
    with results.turn([settings]):
        return arriving(results, settings)
