"""What the stage shows while α is dragged: the run at each of the slider's rates."""

from collections.abc import Sequence

import numpy as np

from costlib.core.descent.descend import step_work
from costlib.core.descent.rate_paths import RatePath
from costlib.core.descent.run import Run
from costlib.core.evaluation.decisions import accuracy, confusion
from costlib.views.tracks import Track
from costlib.views.wire import Json, numbers, shown_numbers, typed_array, with_gaps

_MOST_ROWS = 1_000
# For one rate. The samples' networks come close to it, and their rates take a few seconds.
_MOST_WORK, _MOST_STEPS = 3e7, 2_000


def can_preview(run: Run) -> bool:
    """Newton inverts a Hessian for each rate, so its rates cannot descend side by side."""
    problem, settings = run.objective.problem, run.settings
    work = settings.steps * step_work(problem, settings)
    is_small = (
        len(problem.rows) <= _MOST_ROWS and work <= _MOST_WORK and settings.steps <= _MOST_STEPS
    )
    return is_small and not settings.rule.needs_hessian


def rate_preview(track: Track, rates: Sequence[float], paths: Sequence[RatePath | None]) -> Json:
    """As `stage/rate_preview.js` reads it. `track` is the run whose rate is dragged."""
    with np.errstate(all="ignore"):
        drawn = [path and _path_json(path, track) for path in paths]
    return {"track": track.index, "rates": rates, "paths": drawn}


def _path_json(path: RatePath, track: Track) -> Json:
    """The way there is only drawn. The last step's numbers are written out, so have more digits."""
    run, plane = track.run, track.land.plane
    places = plane.project(path.params)
    columns = {"u": places[:, 0], "v": places[:, 1], "costs": path.costs}
    if track.land.is_slice:
        heights = track.objective.problem.value(plane.lift(places))
        columns["height"] = np.nan_to_num(heights, nan=track.land.filled.max())
    last = {name: shown_numbers(values[-1]) for name, values in columns.items()}
    if run.held_out:
        columns["heldCosts"] = run.held_out.costs(path.params)
        (last["heldCosts"],) = with_gaps(columns["heldCosts"][-1:])
    if track.is_classifier:
        right = accuracy(confusion(run.judged, path.params[-1:], run.threshold))
        last["accuracy"] = shown_numbers(100 * right[0])
    return {
        "steps": typed_array(path.steps.astype(np.uint16)),
        "way": {name: typed_array(np.nan_to_num(way, nan=1e308)) for name, way in columns.items()},
        "last": last,
        "params": numbers(path.params[-1], 6 if track.objective.standardize else 11),
    }
