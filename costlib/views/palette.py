"""One colour means one thing everywhere. Figures name a colour as "@name"; the stage picks the
light or the dark one. The hues follow Okabe and Ito's set for colour-blind readers."""

import numpy as np

_CLASSES = [
    ("#0072b2", "#56b4e9"),
    ("#c2549a", "#f08fc6"),
    ("#b08a00", "#f0e442"),
    ("#4b3aa8", "#b3a4ff"),
    ("#6b4f3a", "#d9bfa3"),
    ("#2aa5c9", "#9fe7f5"),
    ("#882255", "#e06c8a"),
    ("#6f7a1e", "#b7c46a"),
    ("#555f6d", "#b8c0cc"),
    ("#1b1f27", "#ffffff"),
]
_RUNS = [
    ("#d55e00", "#ff8a3d"),
    ("#1f5fd0", "#6aa5ff"),
    ("#a4269c", "#ee82e4"),
    ("#2b2f38", "#f2f4f8"),
    ("#8f7400", "#e8d44d"),
    ("#007f92", "#4fd6e6"),
]
_HEIGHTS = [
    ("#fbf8e2", "#7597b3"),
    ("#dceee9", "#58779f"),
    ("#b5d3e4", "#445c8b"),
    ("#93aed6", "#374573"),
    ("#7d86bd", "#2c305a"),
]

BANDS = 13


def _height_colour(share: float, theme: int) -> str:
    stops = np.array([list(bytes.fromhex(pair[theme][1:])) for pair in _HEIGHTS])
    places = np.linspace(0, 1, len(stops))
    return "#" + bytes(round(np.interp(share, places, channel)) for channel in stops.T).hex()


_BAND_COLOURS = [(_height_colour(at, 0), _height_colour(at, 1)) for at in np.linspace(0, 1, BANDS)]

PALETTE: dict[str, tuple[str, str]] = {
    "current": _RUNS[0],
    "minimum": ("#008a63", "#2fe0a8"),
    "held": ("#7a3fc4", "#c9a2ff"),
    "positive": ("#00798c", "#4fd6e6"),
    "negative": ("#b3263e", "#ff8095"),
    "data": ("#44506a", "#b9c4da"),
    "ink": ("#1d2433", "#e8ebf2"),
    "soft": ("#5a6478", "#a3adc2"),
    "rule": ("#e1e5ee", "#2c3345"),
    "paper": ("#ffffff", "#171b27"),
    "accent": ("#3d52c4", "#93a4ff"),
    "contour": ("rgba(40,55,100,0.28)", "rgba(200,215,255,0.25)"),
    **{f"class{k}": pair for k, pair in enumerate(_CLASSES)},
    **{f"run{k}": pair for k, pair in enumerate(_RUNS)},
    **{f"band{k}": pair for k, pair in enumerate(_BAND_COLOURS)},
    **{f"height{k}": pair for k, pair in enumerate(_HEIGHTS)},
}

#: Plotly's names for the shapes in `stage/layers/marks.js`.
SHAPES = ("circle", "triangle-up", "square", "diamond", "triangle-down", "x", "pentagon")
HEIGHTS_SCALE = [[k / (len(_HEIGHTS) - 1), f"@height{k}"] for k in range(len(_HEIGHTS))]
BANDED_SCALE = [[(k + edge) / BANDS, f"@band{k}"] for k in range(BANDS) for edge in (0, 1)]


def class_colour(slot: int) -> str:
    return f"class{slot % len(_CLASSES)}"
