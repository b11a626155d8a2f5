"""Newton's step under an L1 penalty, which puts some parameters at exactly zero."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.minimum.search import Search


def lasso_point(params: Array, slope: Array, hessian: Array, l1: Array, search: Search) -> Array:
    """Minimises Σ l1·|θ| plus the quadratic that has this slope and Hessian at `params`.

    This is Lee, Battle, Raina and Ng's feature-sign search: with fixed signs the problem is linear.
    A parameter that would change sign stops at zero, and leaves zero if its slope exceeds its `l1`.
    """
    point, signs = params.copy(), np.sign(params)
    free, freed = (point != 0) | (l1 == 0), -1
    for _ in range(10 * len(point) + 50):
        search.spend(float(free.sum()) ** 3)
        gradient, move = slope + hessian @ (point - params) + l1 * signs, np.zeros(len(point))
        move[free] = -np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        crossing = (l1 > 0) & (signs * (point + move) < 0)
        if crossing.any():
            shares = np.where(crossing, -point / move, np.inf)
            first = int(shares.argmin())
            if first == freed and not shares[first]:
                break
            point += shares[first] * move
            point[first], signs[first], free[first] = 0, 0, False
            continue
        point += move
        gradient = slope + hessian @ (point - params)
        excess = np.where(free, 0, np.abs(gradient) - l1 * (1 + 1e-9))
        if excess.max() <= 0 or search.exhausted:
            break
        freed = int(excess.argmax())
        free[freed], signs[freed] = True, -np.sign(gradient[freed])
    return point
