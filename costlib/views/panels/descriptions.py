"""What a run's plots show, in a sentence of their own numbers, for someone who cannot see them."""

import numpy as np

from costlib.core.arrays import Array
from costlib.text import Translator
from costlib.text.translator import Tuple
from costlib.views.tracks import Track
from costlib.views.wording.names import parameter_names, parameter_order

_MOST_PARAMETERS = 4


def description(kind: str, track: Track, t: Translator) -> str:
    """Empty for a view whose title and axes say all there is."""
    run, objective = track.run, track.objective
    order = parameter_order(objective)[:_MOST_PARAMETERS]

    def place(params: Array) -> Tuple:
        return Tuple(params[order].tolist())

    if kind == "fit":
        return t("describe.fit", count=len(objective.data), cost=float(run.costs[-1]))
    if kind == "curve":
        values = {"first": float(run.costs[0]), "last": float(run.costs[-1])}
        return t(
            "describe.curve",
            count=len(run.costs) - 1,
            rises=int((np.diff(run.costs) > 0).sum()),
            **values,
        )
    if kind not in ("surface", "contour", "slope"):
        return ""
    names = Tuple([parameter_names(objective, t)[at] for at in order])
    said = t("describe.path", names=names, start=place(run.params[0]), end=place(run.params[-1]))
    if track.best and track.best.is_landmark:
        said += " " + t("describe.minimum", at=place(track.best.params), cost=track.best.cost)
    return said
