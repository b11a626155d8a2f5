"""The general path: it needs only values and slopes, and proves nothing."""

import numpy as np
from scipy.optimize import minimize

from costlib.core.arrays import Array
from costlib.core.fitting.problem import Differentiable
from costlib.core.minimum.search import Search, Solution

_MOST_ITERATIONS = 2_000
_LARGEST_DENSE = 200


def quasi_newton(function: Differentiable, start: Array, search: Search) -> Solution:
    """BFGS. With a line search that asks only for the weak Wolfe conditions, it also closes in on
    a corner, as Lewis and Overton showed. SciPy's asks for the strong ones, and stops short."""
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
        if (bend := move @ change) > 0:
            inverse *= bend / (change @ change) if iteration == 0 else 1
            turn = np.eye(len(start)) - np.outer(move, change) / bend
            inverse = turn @ inverse @ turn.T + np.outer(move, move) / bend
    return Solution(params, value)


def limited_memory(function: Differentiable, start: Array, search: Search) -> Solution:
    """L-BFGS, for many parameters."""
    passes = int(np.clip((search.limit - search.spent) / search.pass_work, 5, _MOST_ITERATIONS))
    options = {"maxfun": passes, "maxiter": passes, "ftol": 1e-14, "gtol": 1e-10}
    found = minimize(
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
    way: Array,
    search: Search,
) -> tuple[Array, float, Array] | None:
    """A point along `way` that is lower and less steep, or failing that only lower."""
    slope, short, long, length, lower = gradient @ way, 0.0, np.inf, 1.0, None
    for _ in range(100 if slope < 0 else 0):
        point = params + length * way
        there, gradient = search.value_and_gradient(function, point)
        if not there < value + 1e-4 * length * slope:
            long = length
        else:
            short, lower = length, (point, there, gradient)
            if gradient @ way > 0.9 * slope:
                break
        length = (short + long) / 2 if long < np.inf else 4 * length
        if search.exhausted:
            break
    return lower
