"""The landscape's two panels: contours, and the surface in three dimensions."""

from collections.abc import Sequence

import numpy as np

from costlib.core.arrays import Array
from costlib.core.landscape.landscape import Landscape
from costlib.text import Translator
from costlib.views.palette import BANDED_SCALE, BANDS, HEIGHTS_SCALE
from costlib.views.panels.style import axis, base_layout, flat_figure, key
from costlib.views.tracks import Track
from costlib.views.wire import Json, plot_text, spatial_text, typed_array
from costlib.views.wording.names import (
    height_letter,
    height_title,
    parameter_names,
    parameter_title,
    with_unit,
)

_TOP_SHADE = 65_535


def contour_panel(tracks: Sequence[Track], t: Translator, equal_scale: bool = False) -> Json:
    """`tracks` share one landscape."""
    lead, land = tracks[0], tracks[0].land
    across, up = (
        axis(title, (grid[0], grid[-1]), showgrid=False, zeroline=False, constrain="domain")
        for title, grid in zip(_axis_titles(lead, t), (land.u, land.v), strict=True)
    )
    if equal_scale:
        up["scaleanchor"] = "x"
    traces, legend = [_contours(lead, t)], []
    if (minimum := _minimum_at(lead)) is not None:
        star = {
            "symbol": "star",
            "size": 23,
            "color": "@minimum",
            "line": {"color": "@paper", "width": 1},
        }
        traces.append({"type": "scatter", "x": minimum[:1], "y": minimum[1:2], "marker": star})
        legend.append(key(_minimum_name(lead, t), "minimum", "star"))
    if not lead.label:
        legend = [key(t("legend.path"), lead.colour), *legend, key(t("legend.downhill"), "ink")]
    return {
        "id": f"contour{lead.index}",
        "kind": "contour",
        "title": _title("contour", tracks, t),
        "figure": flat_figure(t, across, up, traces),
        "layers": _paths(tracks, arrow=not lead.label),
        "legend": legend,
    }


def start_tool(track: Track, value: str = "start") -> Json:
    """Lets the pointer pick a point of the plane, which the stage reports as `value`."""
    plane = track.land.plane
    return {
        "type": "start",
        "value": value,
        "plane": [plane.origin.tolist(), *plane.directions.tolist()],
        "from": plane.project(track.run.params[0]).tolist(),
    }


def surface_panel(tracks: Sequence[Track], t: Translator) -> Json:
    lead, land = tracks[0], tracks[0].land
    names = [*_axis_names(lead, t), with_unit(height_letter(lead.objective), lead.objective, t)]
    low, high = float(land.filled.min()), float(land.filled.max())
    heights = [low - 0.01 * (high - low), high if high > low else low + (abs(low) or 1)]
    hover = "<br>".join(
        f"{plot_text(n)} = %{{{a}:.4~g}}" for n, a in zip(names, "xyz", strict=True)
    )
    surface = {
        "type": "surface",
        "x": typed_array(land.u),
        "y": typed_array(land.v),
        "z": typed_array(land.costs),
        "surfacecolor": typed_array(_shades(land)[0]),
        # Bands of colour mark the levels: Plotly's own contour lines take most of a redraw.
        "colorscale": BANDED_SCALE,
        "showscale": False,
        "hovertemplate": hover + "<extra></extra>",
        "lighting": {"ambient": 0.7, "diffuse": 0.28, "specular": 0, "fresnel": 0},
        "contours": {axis: {"highlight": False} for axis in "xyz"},
    }
    bounds = land.u[[0, -1]].tolist(), land.v[[0, -1]].tolist(), heights
    scene = {
        **{f"{a}axis": _spatial_axis(n, b) for a, n, b in zip("xyz", names, bounds, strict=True)},
        "aspectmode": "manual",
        "aspectratio": {"x": 1.3, "y": 1.3, "z": 0.68},
        "camera": {
            "eye": {"x": 1.43, "y": -1.22, "z": 0.87},
            "center": {"x": 0, "y": 0, "z": -0.35},
        },
        "dragmode": "turntable",
    }
    layout = {**base_layout(t), "margin": dict.fromkeys("lrtb", 0), "scene": scene}
    minimum = _minimum_at(lead)
    layers: list[Json] = [] if minimum is None else [{"type": "star", "at": minimum, "tells": True}]
    return {
        "id": f"surface{lead.index}",
        "kind": "surface",
        "title": _title("surface", tracks, t),
        "figure": {"data": [surface], "layout": layout},
        "layers": layers + _paths(tracks, spatial=True),
        "tool": {"type": "orbit"},
    }


def _paths(tracks: Sequence[Track], **options: bool) -> list[Json]:
    paths: list[Json] = [{"type": "path", "track": track.index, **options} for track in tracks]
    badges = {"type": "pathBadges", "runs": [track.index for track in tracks], "bleeds": True}
    return [*paths, badges | options] if tracks[0].label else paths


def _title(kind: str, tracks: Sequence[Track], t: Translator) -> str:
    land = tracks[0].land
    if kind == "surface" and not tracks[0].objective.family.uses_data:
        return t("panel.function_surface")
    return t(
        f"panel.{kind}_slice" if land.is_slice else f"panel.{kind}", percent=percent_held(land)
    )


def percent_held(land: Landscape) -> int:
    """Rounded down, so that 100% is said only of a path that lies wholly in the plane."""
    return int(100 * land.share + 1e-6)


def _axis_names(track: Track, t: Translator) -> list[str]:
    axes = track.land.plane.axes
    if axes is None:
        return [t("axis.direction", number=number) for number in (1, 2)]
    names = [parameter_names(track.objective, t)[index] for index in axes]
    names = [t("axis.std", name=name) for name in names] if track.objective.standardize else names
    return [*names, t("axis.unused")][:2]


def _axis_titles(track: Track, t: Translator) -> list[str]:
    axes = track.land.plane.axes
    if axes is not None:
        return [*(parameter_title(track.objective, k, t) for k in axes), t("axis.unused")][:2]
    names = _axis_names(track, t)
    standardised = track.objective.standardize
    return [t("axis.standardised", name=name) for name in names] if standardised else names


def _minimum_at(track: Track) -> list[float] | None:
    if not track.best or not track.best.is_landmark:
        return None
    plane = track.land.plane
    at = plane.project(track.best.params)
    return [*at.tolist(), float(np.nan_to_num(track.objective.value(plane.lift(at))))]


def _minimum_name(track: Track, t: Translator) -> str:
    assert track.best
    plane = track.land.plane
    off_plane = np.abs(plane.lift(plane.project(track.best.params)) - track.best.params).max()
    if off_plane > 0.01 * max(np.ptp(track.land.u), np.ptp(track.land.v)):
        return t("legend.minimum_shadow" if track.best.certain else "legend.best_shadow")
    return t("legend.minimum" if track.best.certain else "legend.best_found")


def _shades(land: Landscape) -> tuple[Array, float]:
    """Heights raised to the power that spreads the levels over the floor as well as the walls."""
    heights = (land.filled - land.filled.min()) / (np.ptp(land.filled) or 1.0)
    typical = np.clip(np.median(heights), 1e-9, 0.9)
    power = float(np.clip(np.log(0.45) / np.log(typical), 0.25, 0.7))
    return np.round(_TOP_SHADE * heights**power).astype(np.uint16), power


def _contours(track: Track, t: Translator) -> Json:
    land = track.land
    shades, power = _shades(land)
    marks = np.array([1, 4, 7, 10, 12.6]) / BANDS
    levels = land.filled.min() + np.ptp(land.filled) * marks ** (1 / power)
    digits = next((d for d in (2, 3, 4, 6) if len({t.number(v, d) for v in levels}) == 5), 8)
    # The ticks go where their rounded values really are.
    levels = np.array([float(f"{level:.{digits}g}") for level in levels])
    marks = np.clip((levels - land.filled.min()) / (np.ptp(land.filled) or 1.0), 0, 1) ** power
    band = _TOP_SHADE / BANDS
    return {
        "type": "contour",
        "x0": land.u[0],
        "dx": np.ptp(land.u) / (len(land.u) - 1),
        "y0": land.v[0],
        "dy": np.ptp(land.v) / (len(land.v) - 1),
        "z": typed_array(
            np.where(np.isnan(land.costs), np.nan, shades) if land.has_holes else shades
        ),
        "connectgaps": False,
        "colorscale": HEIGHTS_SCALE,
        "contours": {"start": band, "end": _TOP_SHADE - band / 2, "size": band},
        "line": {"color": "@contour", "width": 0.7, "smoothing": 0},
        "hoverinfo": "skip",
        "colorbar": {
            "title": {"text": plot_text(height_title(track.objective, t)), "side": "right"},
            "tickvals": (_TOP_SHADE * marks).tolist(),
            "ticktext": [t.number(level, digits) for level in levels],
            "thickness": 8,
            "outlinewidth": 0,
            "xpad": 4,
            "ypad": 0,
        },
    }


def _spatial_axis(name: str, bounds: list[float]) -> Json:
    return {
        "title": {"text": spatial_text(name), "font": {"size": 12}},
        "range": bounds,
        "tickfont": {"size": 10},
        "nticks": 5,
        "gridcolor": "@rule",
        "zeroline": False,
        "showspikes": False,
        "showbackground": False,
        "exponentformat": "power",
        "minexponent": 5,
    }
