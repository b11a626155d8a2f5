"""Newton's step under an L1 penalty, which puts some parameters at exactly zero."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.minimum.search import Search


def lasso_point(params: Array, slope: Array, bend: Array, corners: Array, search: Search) -> Array:
    """Minimises Σ corners·|θ| plus the quadratic that has this slope and bend at `params`.

    Lee, Battle, Raina and Ng's feature-sign search: with the signs fixed the problem is linear. A
    parameter that would change its sign stops at zero, and one pulled hard enough leaves it.
    """
    point, signs = params.copy(), np.sign(params)
    free, freed = (point != 0) | (corners == 0), -1
    for _ in range(10 * len(point) + 50):
        search.spend(float(free.sum()) ** 3)
        pull, move = slope + bend @ (point - params) + corners * signs, np.zeros(len(point))
        move[free] = -np.linalg.solve(bend[np.ix_(free, free)], pull[free])
        crossing = (corners > 0) & (signs * (point + move) < 0)
        if crossing.any():
            shares = np.where(crossing, -point / move, np.inf)
            first = int(shares.argmin())
            if first == freed and not shares[first]:
                break
            point += shares[first] * move
            point[first], signs[first], free[first] = 0, 0, False
            continue
        point += move
        pull = slope + bend @ (point - params)
        excess = np.where(free, 0, np.abs(pull) - corners * (1 + 1e-9))
        if excess.max() <= 0 or search.exhausted:
            break
        freed = int(excess.argmax())
        free[freed], signs[freed] = True, -np.sign(pull[freed])
    return point
