"""The general-purpose solver. It needs only values and gradients, and certifies no minimum."""

import numpy as np
import scipy

from costlib.core.arrays import Array
from costlib.core.fitting.problem import Differentiable
from costlib.core.minimum.search import Search, Solution

_MOST_ITERATIONS = 2_000
_LARGEST_DENSE = 200


def quasi_newton(function: Differentiable, start: Array, search: Search) -> Solution:
    """Minimises by BFGS. Its line search asks only for the weak Wolfe conditions, so it also closes
    in on a corner (Lewis and Overton). SciPy's asks for the strong ones, and stops short."""
    if len(start) > _LARGEST_DENSE:
        return limited_memory(function, start, search)
    params, inverse = start, np.eye(len(start))
    value, gradient = search.value_and_gradient(function, params)
    for iteration in range(_MOST_ITERATIONS):
        found = _weak_wolfe(function, params, value, gradient, -inverse @ gradient, search)
        if found is None or search.exhausted:
            break
        move, change = found[0] - params, found[2] - gradient
        params, value, gradient = found
        if (curvature := move @ change) > 0:
            inverse *= curvature / (change @ change) if iteration == 0 else 1
            turn = np.eye(len(start)) - np.outer(move, change) / curvature
            inverse = turn @ inverse @ turn.T + np.outer(move, move) / curvature
    return Solution(params, value)


def limited_memory(function: Differentiable, start: Array, search: Search) -> Solution:
    """Minimises by L-BFGS, which suits many parameters."""
    passes = int(np.clip((search.limit - search.spent) / search.pass_work, 5, _MOST_ITERATIONS))
    options = {"maxfun": passes, "maxiter": passes, "ftol": 1e-14, "gtol": 1e-10}
    found = scipy.optimize.minimize(
        lambda params: search.value_and_gradient(function, params),
        start,
        jac=True,
        method="L-BFGS-B",
        options=options,  # type: ignore[call-overload]
    )
    return Solution(found.x, float(found.fun))


def _weak_wolfe(
    function: Differentiable,
    params: Array,
    value: float,
    gradient: Array,
    direction: Array,
    search: Search,
) -> tuple[Array, float, Array] | None:
    """Finds a point along `direction` that is lower and less steep, or failing that only lower."""
    slope, short, long, length, lower = gradient @ direction, 0.0, np.inf, 1.0, None
    for _ in range(100 if slope < 0 else 0):
        point = params + length * direction
        there, gradient = search.value_and_gradient(function, point)
        if not there < value + 1e-4 * length * slope:
            long = length
        else:
            short, lower = length, (point, there, gradient)
            if gradient @ direction > 0.9 * slope:
                break
        length = (short + long) / 2 if long < np.inf else 4 * length
        if search.exhausted:
            break
    return lower
