"""Every distribution over three classes as a point of a triangle, coloured by its loss."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from costlib.core.costs.distributions import Distribution
from costlib.core.costs.losses import loss
from costlib.text import Translator
from costlib.views.lessons import parts
from costlib.views.palette import HEIGHTS_SCALE
from costlib.views.panels.style import axis, flat_figure
from costlib.views.wire import Json, typed_array

_HEIGHT = math.sqrt(3) / 2
_GRID = 56
# The loss is infinite on an edge, so the colours stop at this many nats.
_DARKEST = 3
_SHADES_A_NAT = 1_000


def triangle_panel(y: Distribution, names: Sequence[str], title: str, t: Translator) -> Json:
    layer = {"type": "triangle", "names": list(names), "bleeds": True}
    return parts.panel("triangle", title, _figure(y, t), [layer])


@lru_cache(maxsize=16)
def _figure(y: Distribution, t: Translator) -> Json:
    across = axis("", (-0.2, 1.2), visible=False)
    up = axis("", (-0.16, _HEIGHT + 0.17), visible=False, scaleanchor="x")
    figure = flat_figure(t, across, up, [_colours(y, t)])
    outline = f"M0,0 L0.5,{_HEIGHT} L1,0 Z"
    # The grid is a rectangle: paper over its corners leaves the triangle with clean edges.
    cover = {"path": f"M-0.1,-0.1 L1.1,-0.1 L1.1,1 L-0.1,1 Z {outline}", "fillrule": "evenodd"}
    shapes = [
        {"type": "path", **cover, "fillcolor": "@paper", "opacity": 1, "line": {"width": 0}},
        {"type": "path", "path": outline, "line": {"color": "@soft", "width": 1}},
    ]
    figure["layout"] |= {"shapes": shapes, "margin": {"l": 4, "r": 4, "t": 4, "b": 8}}
    return figure


def _colours(y: Distribution, t: Translator) -> Json:
    x, top = np.meshgrid(np.linspace(0, 1, _GRID), np.linspace(0, 1, _GRID))
    p = np.maximum([top, 1 - x - top / 2, x - top / 2], 1e-4).reshape(3, -1)
    # A loss for one class does not depend on how the others share the rest, so outside the
    # triangle only they are rescaled, and the bands run straight to its edges.
    true = int(np.argmax(y))
    others = np.arange(3) != true
    p[others] *= (1 - p[true]) / p[others].sum(axis=0)
    losses = loss("cross_entropy", np.tile(y, (p.shape[1], 1)), p.T).reshape(x.shape)
    shades = np.round(_SHADES_A_NAT * np.minimum(losses, 2 * _DARKEST)).astype(np.uint16)
    band, ticks = _SHADES_A_NAT / 4, range(_DARKEST + 1)
    return {
        "type": "contour",
        **{"x0": 0, "dx": 1 / (_GRID - 1), "y0": 0, "dy": _HEIGHT / (_GRID - 1)},
        "z": typed_array(shades),
        "colorscale": HEIGHTS_SCALE,
        "contours": {"start": band, "end": _DARKEST * _SHADES_A_NAT, "size": band},
        "line": {"color": "@contour", "width": 0.7},
        "hoverinfo": "skip",
        "colorbar": {
            "title": {"text": f"{t('lesson.loss')} ({t('unit.nats')})", "side": "right"},
            "tickvals": [_SHADES_A_NAT * tick for tick in ticks],
            "ticktext": [f"{tick}+" if tick == _DARKEST else str(tick) for tick in ticks],
            **{"thickness": 8, "outlinewidth": 0, "xpad": 4, "ypad": 8},
        },
    }
