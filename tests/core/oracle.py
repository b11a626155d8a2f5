"""Awkward problems, and their minima by routes that share no code with costlib's core."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog, minimize
from scipy.special import expit, logsumexp, softmax

import costlib
from tests.datasets import dataset

REGRESSION = ("mse", "half_mse", "mae", "huber")
CLASSIFICATION = ("binary_cross_entropy", "cross_entropy", "sigmoid_mse")


@dataclass
class Case:
    x: np.ndarray
    y: np.ndarray
    cost: str
    standardize: bool
    l2: float
    delta: float = 1.0

    def objective(self, **changes):
        options = {name: getattr(self, name) for name in ("cost", "standardize", "l2", "delta")}
        return costlib.Objective(dataset(self.x, self.y), **options | changes)

    @property
    def spread(self):
        return np.where(np.ptp(self.x, axis=0) > 0, self.x.std(axis=0), 1.0)

    @property
    def outputs(self):
        return len(set(self.y)) if self.cost == "cross_entropy" else 1

    def losses_and_slopes(self, z):
        """`z` has a column for each output."""
        y, r = self.y[:, None], z - self.y[:, None]
        if self.cost == "cross_entropy":
            truth = y == np.arange(self.outputs)
            return logsumexp(z, axis=1) - z[truth], softmax(z, axis=1) - truth
        inner, p = np.minimum(np.abs(r), self.delta), expit(z)
        return {
            "mse": lambda: (r**2, 2 * r),
            "half_mse": lambda: (r**2 / 2, r),
            "mae": lambda: (np.abs(r), np.sign(r)),
            "huber": lambda: (inner * (np.abs(r) - inner / 2), np.sign(r) * inner),
            "binary_cross_entropy": lambda: (np.logaddexp(0, (1 - 2 * y) * z), p - y),
            "sigmoid_mse": lambda: ((p - y) ** 2, 2 * (p - y) * p * (1 - p)),
        }[self.cost]()

    def value_of(self, model):
        weights = np.atleast_2d(model.weights)
        z = self.x.astype(np.longdouble) @ weights.T + model.intercept
        descended = weights * self.spread if self.standardize else weights
        return self.losses_and_slopes(z.astype(float))[0].mean() + self.l2 * np.sum(descended**2)

    def least_value(self):
        """The lowest that SciPy's general methods reach, on features and targets of size 1."""
        centred = np.where(np.ptp(self.x, axis=0) > 0, self.x - self.x.mean(axis=0), 0)
        regression = self.cost in REGRESSION
        level, unit = (np.median(self.y), self.y.std() or 1.0) if regression else (0.0, 1.0)
        strength = self.l2 / (np.ones_like(self.spread) if self.standardize else self.spread) ** 2
        shrink = 1 / np.sqrt(1 + strength)
        design = np.column_stack([centred / self.spread * shrink, np.ones(len(self.y))]) * unit
        ridge = np.append(strength * shrink**2, 0)[:, None] * unit**2

        def both(flat):
            params = flat.reshape(-1, self.outputs)
            losses, slopes = self.losses_and_slopes(design @ params + level)
            gradient = design.T @ slopes / len(design) + 2 * ridge * params
            return losses.mean() + np.sum(ridge * params**2), gradient.ravel()

        start = np.zeros(design.shape[1] * self.outputs)
        scale = both(start)[0] or 1.0
        if self.cost == "mae":
            found = _least_absolute(design / unit, (self.y - level) / unit, ridge[:, 0] / unit)
        else:
            scaled = lambda flat: tuple(part / scale for part in both(flat))  # noqa: E731
            found = minimize(scaled, start, jac=True, method="BFGS", options={"gtol": 1e-13}).x
        return min(both(found)[0], both(start)[0])

    def is_separable(self):
        """Whether some direction brings rows further to their own side, and none nearer."""
        design = np.column_stack(
            [(self.x - self.x.mean(axis=0)) / self.spread, np.ones(len(self.y))]
        )
        design = np.linalg.svd(design, full_matrices=False)
        design, classes = design[0][:, design[1] > 1e-7], np.eye(len(set(self.y)))
        margins = np.array(
            [
                np.outer(classes[int(true)] - other, row).ravel()
                for row, true in zip(design, self.y, strict=True)
                for other in classes
            ]
        )
        found = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
        return -found.fun > 1e-6


def _least_absolute(design, y, ridge):
    """As a smooth problem with constraints: each |r| is a variable that lies above r and −r."""
    rows, size = design.shape
    sides = np.block([[-design, np.eye(rows)], [design, np.eye(rows)]])
    found = minimize(
        lambda v: v[size:].mean() + ridge @ v[:size] ** 2,
        np.append(np.zeros(size), np.abs(y)),
        jac=lambda v: np.append(2 * ridge * v[:size], np.full(rows, 1 / rows)),
        constraints={
            "type": "ineq",
            "fun": lambda v: sides @ v + np.append(y, -y),
            "jac": lambda v: sides,
        },
        method="SLSQP",
        options={"ftol": 1e-14, "maxiter": 500},
    )
    return found.x[:size]


def random_case(seed, costs=REGRESSION + CLASSIFICATION):
    """Scales from 1e-3 to 1e6, offsets, constant and repeated columns, few rows, an outlier."""
    rng = np.random.default_rng(seed)
    cost, rows, width = costs[seed % len(costs)], rng.choice([3, 4, 6, 12, 40]), rng.integers(1, 4)
    plain, scales = rng.normal(size=(rows, width)), 10 ** rng.uniform(-3, 6, width)
    x = (plain + rng.choice([0, 0, 3, 300], width)) * scales
    if rng.random() < 0.25:
        x = np.column_stack([x, np.full(rows, rng.choice([0, 1, 0.1, 2500]))])
    if rng.random() < 0.25:
        x = np.column_stack([x, x[:, 0] * rng.choice([1, -2])])
    signal = plain @ rng.normal(size=width) + rng.choice([0.01, 0.5, 2]) * rng.normal(size=rows)
    unit = 10 ** rng.uniform(-3, 6)
    if cost in REGRESSION:
        signal[0] *= rng.choice([1, 1, 1, 100])
        y = (signal + rng.choice([0, 0, 5, 1000])) * unit
    else:
        y = signal.argsort().argsort() * (3 if cost == "cross_entropy" else 2) // rows
    l2, delta = rng.choice([0, 0, 1e-3, 1, 100]), unit * 10 ** rng.uniform(-3, 1)
    return Case(x, y.astype(float), cost, bool(rng.integers(2)), float(l2), delta)
