"""A network's diagram: each weight's sign and size, and what each unit responds to."""

import numpy as np

from costlib.core.families.network import Network
from costlib.text import Translator
from costlib.text.translator import shorten_apart
from costlib.views.panels.style import flat_figure, key
from costlib.views.tracks import Track
from costlib.views.wire import Json, numbers
from costlib.workspace.sketch import padded

_MOST_INPUTS = 8


def network_panel(track: Track, t: Translator) -> Json:
    data, family = track.objective.data, track.objective.family
    assert isinstance(family, Network)
    hidden = {"visible": False, "range": [0, 1], "fixedrange": True}
    figure = flat_figure(t, hidden, hidden)
    figure["layout"]["margin"] = {"l": 8, "r": 8, "t": 2, "b": 2}
    layer = {
        "type": "network",
        "track": track.index,
        "inputs": shorten_apart(data.features[:_MOST_INPUTS], 12),
        # A unit's square spans the first two features. Any others are at their mean.
        "ranges": [padded(column) for column in data.x.T[: min(data.inputs, 2)]],
        "means": numbers(data.x[:, : data.inputs].mean(axis=0), 13),
        # Each layer's lines are on the scale of its largest weights at the end.
        "scales": numbers(
            [np.abs(each[:, :-1]).max() or 1.0 for each in family.layers(track.run.params[-1])], 3
        ),
    }
    notes = [t("network.responses")]
    if data.inputs > 2:
        notes.append(t("network.two_features"))
    if len(data.features) > _MOST_INPUTS:
        notes.append(t("network.some_inputs", shown=_MOST_INPUTS, count=len(data.features)))
    legend = [key(t(f"network.{sign}"), sign) for sign in ("positive", "negative")]
    return {
        "figure": figure,
        "layers": [layer],
        "legend": [*legend, key(", ".join(notes), "soft", 2)],
    }
