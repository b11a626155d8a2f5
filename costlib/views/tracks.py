"""Runs as the stage plays them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array, lazy
from costlib.core.costs.cost import Cost
from costlib.core.costs.registry import per_nat
from costlib.core.descent.run import Run
from costlib.core.descent.steps import whole_pull
from costlib.core.evaluation.decisions import accuracy, confusion, histograms
from costlib.core.expressions.parser import parse
from costlib.core.expressions.writing import as_json
from costlib.core.families.family import Family
from costlib.core.families.formulas import Formula
from costlib.core.families.network import Network
from costlib.core.landscape.framing import behaved, roughness
from costlib.core.landscape.landscape import Landscape
from costlib.core.minimum.minimum import Minimum
from costlib.core.objective import Objective
from costlib.core.progress import report
from costlib.views.wire import Json, numbers, shown_numbers, with_gaps

_MOST_FRAMES, _FEWEST_FRAMES = 1_001, 21
# What all frames together may send, and may cost to work out.
_MOST_NUMBERS, _MOST_NUMBERS_OF_NETWORKS = 60_000, 28_000
_MOST_WORK = 2e9
_NEAR = 30
_WORK_BETWEEN_REPORTS = 2e7


@dataclass(frozen=True, eq=False)
class Track:
    """A run, the landscape that it is drawn on, and the steps at which the player can stop."""

    run: Run
    land: Landscape
    steps: Array
    index: int = 0
    colour: str = "current"
    #: Its name in a comparison.
    label: str = ""
    #: Whether the windows of a comparison follow other runs, and leave this one to go out of view.
    is_wild: bool = False
    #: Deeper runs are drawn first, so that a scribble lies behind smooth paths.
    depth: int = 0
    #: Whether its path covers that of a deeper run, which then shows through its dashes.
    is_dashed: bool = False

    @property
    def objective(self) -> Objective:
        return self.run.objective

    @lazy
    def best(self) -> Minimum | None:
        """None while the minimum is still being found, and where the cost falls for ever."""
        best = self.run.verdict.best if self.land.has_minimum else None
        return None if best and best.is_unbounded else best

    @lazy
    def path(self) -> Array:
        return self.run.params[self.steps]

    @lazy
    def counts(self) -> Array:
        return confusion(self.run.judged, self.path, self.run.threshold)

    @property
    def is_classifier(self) -> bool:
        return self.objective.problem.is_classifier


def make_tracks(
    runs: Sequence[Run], lands: Sequence[Landscape], labels: Sequence[str] = (), around: int = 0
) -> list[Track]:
    """With `labels`, each run gets a number and a colour of its own. However long the runs are,
    the player can stop at every step near `around`."""
    stops, followed = _stops(runs, around), behaved(runs)
    calmest_first = sorted(runs, key=lambda run: (run not in followed, round(roughness(run))))
    depths = [calmest_first.index(run) for run in runs]

    def covers_another(index: int) -> bool:
        own, land = runs[index], lands[index]
        behind = [k for k in range(len(runs)) if lands[k] is land and depths[k] > depths[index]]
        return any(land.shows_alike(own, runs[k]) for k in behind)

    return [
        Track(
            run,
            land,
            np.union1d(stops[stops < len(run.costs)], [len(run.costs) - 1]),
            index,
            f"run{index}" if labels else "current",
            labels[index] if labels else "",
            run not in followed,
            depths[index],
            covers_another(index),
        )
        for index, (run, land) in enumerate(zip(runs, lands, strict=True))
    ]


def _stops(runs: Sequence[Run], around: int) -> Array:
    """Every step or, where that is too much, all the first ones and ever fewer of the rest."""
    count = max(len(run.costs) for run in runs)
    sent = sum(run.params.shape[1] + run.objective.family.outputs**2 + 6 for run in runs)
    work = sum(run.objective.problem.work for run in runs)
    room = (
        _MOST_NUMBERS_OF_NETWORKS
        if any(r.objective.family.has_many_minima for r in runs)
        else _MOST_NUMBERS
    )
    most = int(np.clip(min(room / sent, _MOST_WORK / work), _FEWEST_FRAMES, _MOST_FRAMES))
    if count <= most:
        return np.arange(count)
    lowest = [run.lowest_held_out_step or 0 for run in runs]
    reach = min(most // 4, _NEAR)
    most -= reach
    ramp = np.linspace(0, 1, most)
    spread = np.arange(most) + np.round((count - most) * ramp**3).astype(int)
    near = np.arange(max(around - reach, 0), min(around + reach, count))
    # A tolerance may end one run of several between two stops.
    return np.unique(np.concatenate([spread, lowest, near, [len(run.costs) - 1 for run in runs]]))


def loss_json(cost: Cost, log_base: float) -> Json:
    """A cost with no expression has no preview."""
    # A built-in cost's logarithms are natural, and the whole is then put in the base's unit.
    known = {"base": log_base if cost.is_typed else math.e, "e": math.e, "pi": math.pi}
    tree = as_json(parse(cost.expression)) if cost.expression else None
    return {"loss": tree, "constants": cost.constants | known, "perNat": per_nat(cost, log_base)}


def _family_json(family: Family) -> Json:
    if isinstance(family, Network):
        shape = family.shape
        scaled = {"output": [shape.level, shape.reach]} if shape.is_scaled else {}
        return {"sizes": family.sizes, "activation": family.activation, **scaled}
    if isinstance(family, Formula):
        return {"curve": as_json(family.written), "names": family.names}
    return {"noIntercept": True} if family.is_weight.all() else {}


def model_json(objective: Objective) -> Json:
    """What `stage/preview.js` needs to turn parameters into predictions and losses."""
    powers, scaling = objective.data.powers, objective.problem.scaling
    centred = {} if scaling.origin is None else {"origin": scaling.origin.tolist()}
    if scaling.mixing is not None:
        centred["mixing"] = [row[: at + 1] for at, row in enumerate(scaling.mixing.T.tolist())]
    return {
        **centred,
        **_family_json(objective.family),
        **loss_json(objective.problem.cost, objective.settings.log_base),
        "link": objective.problem.cost.link.name,
        "centre": scaling.centre.tolist(),
        "spread": scaling.spread.tolist(),
        "powers": None if powers is None else powers.tolist(),
    }


def track_json(track: Track, shown: Array | None, with_params: bool = False) -> Json:
    """`shown` are the examples on the fit panel, or None where it has no points."""
    run = track.run
    described = {
        "colour": track.colour,
        "costs": shown_numbers(run.costs[track.steps]),
        "series": _series(track),
        "box": box_of(track.land).tolist(),
        "model": model_json(track.objective),
        "rate": run.learning_rate,
    }
    if run.held_out_costs is not None:
        described["heldCosts"] = with_gaps(run.held_out_costs[track.steps])
    if track.label:
        described |= {"badge": str(track.index + 1), "wild": track.is_wild, "depth": track.depth}
    if track.is_dashed:
        described["dashed"] = True
    if len(track.steps) < len(run.costs):
        described["steps"] = track.steps.tolist()
    if shown is not None or with_params:
        described["params"] = numbers(track.path, _digits_for_drawing(track.objective))
        if run.settings.batch_size and shown is not None and not track.label:
            described["batches"] = _batch_masks(track, shown)
    return described


def _digits_for_drawing(objective: Objective) -> int:
    """Unstandardised terms may nearly cancel, and powers that are not centred all the more."""
    if objective.data.powers is not None and not objective.settings.applying.get("centre_powers"):
        return 17
    return 6 if objective.standardize else 11


def decisions_json(track: Track) -> Json:
    """For each frame, with the negative class first: what a drag of the threshold needs."""
    counts = track.counts if track.objective.data.classes.positive else track.counts[:, ::-1, ::-1]
    return {
        "counts": counts.tolist(),
        "histograms": histograms(track.run.judged, track.path).tolist(),
    }


def _series(track: Track) -> Json:
    land = track.land
    u, v = land.plane.project(track.path).T
    with np.errstate(all="ignore"):
        series = {"height": shown_numbers(_on_the_slice(track))} if land.is_slice else {}
    series |= {"u": shown_numbers(u), "v": shown_numbers(v)}
    if size := track.run.settings.batch_size:
        each_epoch = math.ceil(len(track.objective.data) / size)
        series["epoch"] = numbers(track.steps / each_epoch)
    if not track.label:
        series |= _downhill(track)
    if track.is_classifier and not track.label:
        series["accuracy"] = shown_numbers(100 * accuracy(track.counts))
    return series


def _on_the_slice(track: Track) -> Array:
    """The objective at the point of the plane that is nearest to each frame's."""
    plane, problem = track.land.plane, track.objective.problem
    points, heights = plane.lift(plane.project(track.path)), []
    together = int(_WORK_BETWEEN_REPORTS // problem.work) + 1
    for first in range(0, len(points), together):
        report("landscape", first / len(points))
        heights.append(problem.value(points[first : first + together]))
    # Over a hole the ball is drawn at the landscape's top.
    return np.asarray(np.nan_to_num(np.concatenate(heights), nan=track.land.filled.max()))


def _downhill(track: Track) -> Json:
    """The gradient's opposite within the plane, at a length that suits the window."""
    land, run = track.land, track.run
    pulls = whole_pull(run.objective.problem, run.settings, track.path, run.gradients[track.steps])
    down = -pulls @ land.plane.directions.T
    lengths = np.hypot(*down.T)
    unit = down / np.where(lengths > 0, lengths, 1)[:, None] * min(np.ptp(land.u), np.ptp(land.v))
    with np.errstate(over="ignore"):
        steepness = lengths / (lengths[0] or lengths.max() or 1)
    if run.converged_at == 0 and np.ptp(run.costs) <= 1e-12 * np.abs(run.costs).max():
        # The run starts at rest, and its gradient is only rounding.
        steepness = np.zeros_like(steepness)
    down_u, down_v = numbers(unit.T, 3)
    return {"downU": down_u, "downV": down_v, "steepness": numbers(steepness, 2)}


def box_of(land: Landscape) -> Array:
    """The ranges of u, v and height, a little wider than the surface, to which a trail is cut."""
    box = np.array([[grid.min(), grid.max()] for grid in (land.u, land.v, land.filled)])
    # A path's numbers are rounded for the trip, which must not put it outside a level surface.
    margin = 0.15 * np.ptp(box, axis=1) + 1e-6 * np.abs(box).max(axis=1)
    return np.column_stack([box[:, 0] - margin, box[:, 1] + margin])


def _batch_masks(track: Track, shown: Array) -> list[str]:
    wanted = set(track.steps.tolist())
    return [
        np.packbits(np.isin(shown, batch)).tobytes().hex()
        for step, batch in enumerate(track.run.batches())
        if step in wanted and batch is not None
    ]
