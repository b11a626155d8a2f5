"""Seeded problems in people's units, each with an answer that owes nothing to `costlib`.

The tests take a few seeds of each, and the benchmark `arrivals` counts over many.
"""

import re
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.polynomial import Legendre
from scipy.optimize import curve_fit, minimize
from sklearn.neural_network import MLPRegressor

import costlib

AXES = {
    "years": lambda rng, n: np.arange(2024.0 - n, 2024.0),
    "ages": lambda rng, n: rng.integers(18, 80, n).astype(float),
    "prices": lambda rng, n: rng.lognormal(12.5, 0.5, n).round(-2),
    "0 to 10": lambda rng, n: rng.uniform(0, 10, n).round(2),
    "seconds": lambda rng, n: np.arange(n) * 15.0,
    "metres": lambda rng, n: np.linspace(0.001, 0.02, n),
}


def axis(seed, rng, rows):
    x = list(AXES.values())[seed % len(AXES)](rng, rows)
    return x, (x - x.min()) / np.ptp(x)


def explore(x, y, **settings):
    return costlib.explore(pd.DataFrame({"x": x, "y": y}), "y", features=["x"], **settings)


def polynomial(seed):
    """x, y, a degree, and the least mean squared error."""
    rng, degree = np.random.default_rng(seed), 2 + seed % 11
    x, along = axis(seed, rng, int(rng.integers(30, 80)))
    y = 10.0 ** rng.integers(-2, 6) * (
        3 + np.sin(rng.uniform(3, 9) * along) + rng.normal(0, 0.2, len(x))
    )
    return x, y, degree, float(np.mean((Legendre.fit(x, y, degree)(x) - y) ** 2))


#: Each formula with its true parameters, from the x that it starts at, its width and y's size.
CURVES = {
    "A*exp(B*{x})": lambda u, x0, w, s: (s, u(0.5, 3) / w),
    "A*exp(-B*{x}) + C": lambda u, x0, w, s: (s * u(-1, 2), u(2, 7) / w, s * u(0, 3)),
    "A*(1 - exp(-{x}/B))": lambda u, x0, w, s: (s, w * u(0.1, 0.5)),
    "A/(1 + exp(-B*(x - C)))": lambda u, x0, w, s: (s, u(5, 15) / w, x0 + w * u(0.3, 0.7)),
    "A/(1 + B*exp(-C*{x}))": lambda u, x0, w, s: (s, u(5, 50), u(5, 10) / w),
    "A*exp(-(x - B)^2/(2*C^2))": lambda u, x0, w, s: (s, x0 + w * u(0.2, 0.7), w * u(0.08, 0.25)),
    "A*sin(B*{x} + C) + D": lambda u, x0, w, s: (s, u(6, 30) / w, u(-3, 3), s * u(0, 5)),
    "A*{x}/(B + {x})": lambda u, x0, w, s: (s, w * u(0.05, 0.5)),
    "A*{x}^B": lambda u, x0, w, s: (s / w**1.5, u(1.2, 1.8)),
    "A*exp(-B*{x})*cos(C*{x})": lambda u, x0, w, s: (s, u(1, 3) / w, u(10, 25) / w),
    "A + B*x + C*x^2": lambda u, x0, w, s: (
        s * (1 + (x0 / w + 0.3) ** 2),
        -2 * s * (x0 + 0.3 * w) / w**2,
        s / w**2,
    ),
}


def curve(seed):
    """x, y, a formula whose parameters have names by chance, and the cost of SciPy's best fit."""
    rng = np.random.default_rng(seed)
    x, _ = axis(seed, rng, int(rng.integers(25, 60)))
    written, truth_of = list(CURVES.items())[seed % len(CURVES)]
    written = written.format(x=f"(x - {x.min():.10g})" if x.min() > 1 else "x")
    truth = truth_of(rng.uniform, x.min(), np.ptp(x), 10.0 ** rng.uniform(-3, 6))
    code = compile(written.replace("^", "**"), "curve", "eval")

    def model(x, *params):
        return eval(code, vars(np) | dict(zip("ABCD", params, strict=False)) | {"x": x})

    y = model(x, *truth)
    y = y + rng.normal(0, 0.05 * y.std(), len(x))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        best = curve_fit(model, x, y, truth, maxfev=20_000)[0]
    names = dict(zip("ABCD", rng.permutation(list("abckmqwLT")), strict=False))
    formula = re.sub("[A-D]", lambda found: names[found[0]], written)
    return x, y, formula, float(np.mean((model(x, *best) - y) ** 2))


def has_arrived(run, y, least):
    """Whether it came from well above the best fit, and ended as low."""
    spread = y.var()
    is_there = run.costs[-1] <= least * 1.001 + 1e-8 * spread and run.status == "converged"
    return bool(is_there and run.costs[0] > least + 0.02 * spread)


def smooth_table(seed):
    """A wave or a bend with some noise, in any unit."""
    rng = np.random.default_rng(seed)
    x, along = axis(seed, rng, 80)
    shape = np.sin(rng.uniform(3, 7) * along) if seed % 2 else (along - 0.3) ** 2
    return x, shape / shape.std() + rng.normal(0, 0.15, len(x))


def scikit_learns_r2(x, y, network):
    activation = {"sigmoid": "logistic"}.get(network.activation, network.activation)
    theirs = MLPRegressor(
        hidden_layer_sizes=network.hidden,
        activation=activation,
        max_iter=1_000,
        n_iter_no_change=1_000,
        learning_rate_init=0.01,
        random_state=0,
    )
    scaled = ((x - x.mean()) / x.std())[:, None]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return theirs.fit(scaled, y).score(scaled, y)


@dataclass
class Terrain:
    """Round dips and bumps, on a plain or in a wide bowl."""

    #: Each row has a height, a centre and a width.
    bumps: np.ndarray
    bowl: float

    @classmethod
    def of(cls, seed):
        rng = np.random.default_rng(seed)
        heights = rng.uniform(0.5, 3, 3) * [-1, -1, 1]
        bumps = np.column_stack([heights, rng.uniform(-3, 3, (3, 2)), rng.uniform(0.5, 2, 3)])
        return cls(bumps.round(2), [0.0, 0.05][seed % 2])

    @property
    def formula(self):
        terms = [f"({h}) exp(-((x - ({a}))^2 + (y - ({b}))^2) / {w})" for h, a, b, w in self.bumps]
        return " + ".join([*terms, f"{self.bowl} (x^2 + y^2)"])

    def height(self, point):
        x, y = point
        own = sum(h * np.exp(-((x - a) ** 2 + (y - b) ** 2) / w) for h, a, b, w in self.bumps)
        return own + self.bowl * (x**2 + y**2)

    def slope(self, point):
        return np.array([self.height(point + 1e-20j * way).imag * 1e20 for way in np.eye(2)])

    def bends(self, point):
        rows = [
            self.slope(point + 1e-5 * way) - self.slope(point - 1e-5 * way) for way in np.eye(2)
        ]
        return np.linalg.eigvalsh(np.array(rows) / 2e-5)

    def lowest(self):
        return min(
            minimize(self.height, bump[1:3], method="Nelder-Mead", tol=1e-9).fun
            for bump in self.bumps
        )


def run_on_terrain(seed):
    terrain, rng = Terrain.of(seed), np.random.default_rng([seed, 1])
    optimizer = ("gd", "newton", "nesterov", "adam", "newton")[seed % 5]
    near = terrain.bumps[seed % 3, 1:3] + rng.normal(0, 0.1 if seed % 5 == 4 else 1.2, 2)
    rate = 1.0 if optimizer == "newton" else [None, None, 0.001, 1.5][seed // 5 % 4]
    return terrain, costlib.descend(
        costlib.Function(terrain.formula), optimizer, rate, start=near.round(2)
    )


def is_true_of(finding, terrain, run):
    """Whether the terrain itself bears out a finding on this run."""
    end, gap = run.params[-1], run.costs[-1] - terrain.lowest()
    slope, (gentlest, steepest) = np.linalg.norm(terrain.slope(end)), terrain.bends(end)
    # A Newton step of this length leads to a point with no slope.
    is_level = slope < 0.15 * max(np.abs(end).max(), 1) * min(abs(gentlest), abs(steepest))
    is_at_rest = slope < 1e-6 and np.ptp(run.costs[-10:]) < 1e-9
    holds = {
        "converged": gap < 2e-3,
        "local_minimum": gap > 0 and gentlest > 0 and is_level,
        "saddle": gentlest < 0 < steepest and is_level,
        "peak": steepest < 0 and is_level,
        "plateau": gap > 0.01 and slope < 0.12 * gap and not (is_at_rest and gentlest > 0.01),
        "slow": gap > 0 and not is_at_rest,
        "oscillating": gap > 0 and (np.diff(run.costs) > 0).any(),
        "diverged": run.costs[-1] > run.costs[0],
        "ill_conditioned": 100 * abs(gentlest) <= 1.01 * steepest,
    }
    return bool(holds.get(finding.kind))
