"""A run as plain Plotly figures. `language` is "en" or "pt-BR"."""

from plotly.graph_objects import Figure

from costlib.core.descent.run import Run
from costlib.export.language import translator_for
from costlib.views.static.figures import lone_track, plain_contour, plain_curve, plain_surface
from costlib.views.static.fit import plain_fit

__all__ = ["contour", "curve", "fit", "surface"]


def surface(run: Run, *, language: str = "en") -> Figure:
    """The objective in three dimensions, with the path and the minimum."""
    return Figure(plain_surface(lone_track(run), translator_for(language)))


def contour(run: Run, *, language: str = "en", equal_scale: bool = False) -> Figure:
    """The same landscape from above. With `equal_scale` a unit is as long on both axes, so that
    the gradient looks perpendicular to the contours."""
    return Figure(plain_contour(lone_track(run), translator_for(language), equal_scale))


def fit(run: Run, *, language: str = "en") -> Figure:
    """The data with the last step's model. With too many features for a plane: predicted against
    actual, or the confusion matrix."""
    return Figure(plain_fit(lone_track(run), translator_for(language)))


def curve(run: Run, *, language: str = "en") -> Figure:
    """The cost at each step, with the minimum as a floor."""
    return Figure(plain_curve(lone_track(run), translator_for(language)))
