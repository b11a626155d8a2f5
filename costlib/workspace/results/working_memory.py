"""An upper estimate of the memory that runs on a table take, made before anything is built."""

import math
from collections.abc import Sequence
from itertools import pairwise

from costlib.core import limits
from costlib.core.families.formulas import Curve
from costlib.core.families.network import Network
from costlib.core.settings import Settings
from costlib.workspace.workspace import Workspace

_FLOAT = 8
# Blocks of scores, a landscape and a scene: what any run takes, however small its table.
_LEAST, _LEAST_ON_MANY_ROWS = 6_000_000, 25_000_000
# Targets, weights, row numbers, and a solver's residuals and their order.
_VECTORS = 6


def working_memory(workspace: Workspace, runs: Sequence[Settings]) -> int:
    if not runs:
        return _LEAST
    table = workspace.source.table
    rows = len(table.frame)
    columns = map(table.column, workspace.features)
    dated = table.date_order != "as_written"
    inputs = sum(
        1 if column.numeric or (dated and column.kind == "date") else max(column.distinct - 1, 1)
        for column in columns
    )

    def width(degree: int) -> int:
        # The core refuses more than these limits before it builds anything.
        terms = math.comb(min(inputs, limits.MAX_FEATURES) + degree, degree) - 1
        return min(terms, limits.MAX_FEATURES, limits.MAX_CELLS // max(2 * rows, 1)) + 1

    def recorded(settings: Settings) -> int:
        classes = min(table.column(workspace.target).distinct, limits.MAX_CLASSES)
        outputs = classes if settings.task == "multiclass" else 1
        hidden = settings.family.hidden if isinstance(settings.family, Network) else ()
        sizes = pairwise([width(settings.degree) - 1, *hidden, outputs])
        size = sum((inputs + 1) * units for inputs, units in sizes)
        size = settings.family.size if isinstance(settings.family, Curve) else size
        # Runs that are shown together share the limit on what is recorded.
        return min(settings.steps * size, limits.MAX_RECORDED // len(runs))

    # Each data set is there as given and standardised, and one at a time is whitened as well.
    widths = [width(degree) for degree in {settings.degree for settings in runs}]
    numbers = rows * (2 * sum(widths) + max(widths) + _VECTORS) + 4 * sum(map(recorded, runs))
    # A split takes the place of the whole, unless another split or a polynomial needs its own rows.
    splits = {(s.held_out, s.held_out and (s.split_by, s.split_seed, s.task)) for s in runs}
    if any(s.held_out and (len(splits) > 1 or s.degree > 1) for s in runs):
        numbers += rows * (width(1) + 2)
    if any(isinstance(settings.family, Curve) for settings in runs):
        # SciPy's least squares holds a few copies of the curve's slopes at every row.
        numbers += 4 * rows * max(s.family.size + 1 for s in runs if isinstance(s.family, Curve))
    is_small = rows < 1_000 and all(settings.family.is_linear for settings in runs)
    return _FLOAT * numbers + (_LEAST if is_small else _LEAST_ON_MANY_ROWS)
