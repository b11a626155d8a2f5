"""The look that every figure shares."""

from collections.abc import Sequence
from typing import Any

from costlib.text import Translator
from costlib.views.wire import Json, plot_text


def axis(title: str, bounds: Sequence[float] | None = None, **more: Any) -> Json:
    return {
        "title": {"text": plot_text(title), "standoff": 5, "font": {"size": 12}},
        **({} if bounds is None else {"range": [float(bound) for bound in bounds]}),
        "gridcolor": "@rule",
        "zerolinecolor": "@rule",
        "fixedrange": True,
        "automargin": True,
        "exponentformat": "power",
        "minexponent": 5,
        "ticklabelstandoff": 3,
        **more,
    }


def base_layout(t: Translator) -> Json:
    return {
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"color": "@soft", "size": 11},
        "separators": t.decimal_mark + "\u202f",
        "showlegend": False,
    }


def flat_figure(t: Translator, across: Json, up: Json, traces: Sequence[Json] = ()) -> Json:
    margin = {"l": 48, "r": 14, "t": 8, "b": 36}
    layout = {**base_layout(t), "margin": margin, "xaxis": across, "yaxis": up}
    return {"data": list(traces), "layout": layout}


def key(label: str, colour: str, mark: str | int = "line") -> Json:
    """For a legend. `mark` is "line", "dash", "star", "ring", "hollow" or a class's shape."""
    return {"label": label, "colour": colour, "mark": mark}
