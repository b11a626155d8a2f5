"""Exercises, and students who make slips on them, in plain NumPy. The benchmark uses these too."""

from dataclasses import dataclass

import numpy as np

import costlib

KINDS = (
    *(
        "sum",
        "half",
        "log_base",
        "scaling",
        "one_row",
        "off_by_one",
        "swapped",
        "sequential",
        "sign",
    ),
    *("no_feature", "no_rate", "stale_gradient", "accumulated", "no_sigmoid"),
    *("penalised_intercept", "broadcast", "integer"),
)


@dataclass
class Problem:
    task: str
    x: np.ndarray
    y: np.ndarray
    start: np.ndarray
    rate: float
    steps: int
    l2: float
    momentum: float

    def run(self):
        data = costlib.Dataset.from_arrays(self.x, self.y)
        objective = costlib.Objective(data, self.task, standardize=False, l2=self.l2)
        rule = {"optimizer": "momentum", "momentum": self.momentum} if self.momentum else {}
        return costlib.descend(
            objective, learning_rate=self.rate, steps=self.steps, start=self.start.ravel(), **rule
        )

    def allows(self, kind):
        has_classes = "entropy" in self.task
        needs = {
            "log_base": has_classes,
            "no_sigmoid": has_classes,
            "penalised_intercept": self.l2 > 0,
            "broadcast": self.task != "cross_entropy",
        }
        return needs.get(kind, True)


def problem(seed):
    """A sheet's problem: hours, rooms or doses against marks or classes."""
    random = np.random.default_rng(seed)
    task = ("half_mse", "mse", "binary_cross_entropy", "cross_entropy")[seed % 4]
    rows, features = int(random.integers(3, 6)), int(random.integers(1, 3))
    x = np.column_stack([random.choice(np.arange(1, 13) / 2, rows, False) for _ in range(features)])
    outputs = 3 if task == "cross_entropy" else 1
    if "entropy" in task:
        y = random.permutation(np.arange(rows) % max(outputs, 2))
    else:
        y = (x.sum(axis=1) * random.uniform(0.5, 2) + random.normal(2, 1, rows)).round(1)
    start = random.integers(-5, 6, (outputs, features + 1)) / 10
    rate = random.choice([0.05, 0.1, 0.2] if "entropy" in task else [0.005, 0.01, 0.02])
    l2, momentum = random.choice([0, 0, 0.5]), random.choice([0, 0, 0, 0.9])
    return Problem(task, x, y, start, float(rate), int(random.integers(1, 4)), l2, momentum)


def work(p, slips=(), shorten=lambda values: values):
    """The parameters after the last step. `shorten` rounds the gradient and each step's result."""
    x, m = p.x, len(p.y)
    if "scaling" in slips:
        x = (x - x.mean(axis=0)) / x.std(axis=0)
    design = np.column_stack([x, np.ones(m)])
    y = np.eye(3)[p.y] if p.task == "cross_entropy" else p.y[:, None]
    covered = np.append(np.ones(x.shape[1]), "penalised_intercept" in slips)

    def gradient(theta, rows):
        z = design[rows] @ theta.T
        if "entropy" in p.task and "no_sigmoid" not in slips:
            z = np.exp(z) / (np.exp(z).sum(axis=1, keepdims=True) + (z.shape[1] == 1))
        errors = z - y[rows]
        if "broadcast" in slips:
            errors = (z.ravel() - y[rows]).mean(axis=0)[:, None]
        factors = np.ones_like(design[rows]) if "no_feature" in slips else design[rows]
        g = errors.T @ factors / len(errors) * (m if "sum" in slips else 1)
        g = g * (2 if p.task == "mse" else 1) / (np.log(10) if "log_base" in slips else 1)
        g = g * ((0.5 if p.task == "mse" else 2) if "half" in slips else 1)
        return shorten(g + 2 * p.l2 * theta * covered)

    theta, velocity, first, total = p.start.copy(), np.zeros_like(p.start), None, 0
    rate = (1 if "no_rate" in slips else p.rate) * (-1 if "sign" in slips else 1)
    groups = [slice(-1, None), slice(-1)] if "sequential" in slips else [slice(None)]
    for _ in range(p.steps + ("off_by_one" in slips)):
        for rows in [[i] for i in range(m)] if "one_row" in slips else [slice(None)]:
            used = np.zeros_like(theta)
            for group in groups:
                g = (
                    first
                    if "stale_gradient" in slips and first is not None
                    else gradient(theta, rows) + total
                )
                used[:, group] = g[:, group]
                velocity[:, group] = p.momentum * velocity[:, group] + g[:, group]
                moved = theta[:, group] - rate * velocity[:, group]
                theta[:, group] = np.trunc(moved) if "integer" in slips else shorten(moved)
            first = used if first is None else first
            total = used if "accumulated" in slips else 0
    return (np.roll(theta, 1, axis=1) if "swapped" in slips else theta).ravel()


def written(values):
    return [f"{value:.4f}" for value in values]


def slipped(seed, count):
    """A problem, slips that each show in its answer, and that answer."""
    p, random = problem(seed), np.random.default_rng(seed + 1)
    allowed = [kind for kind in KINDS if p.allows(kind)]
    while True:
        slips = {*map(str, random.choice(allowed, count, replace=False))}
        with np.errstate(all="ignore"):
            answer = work(p, slips)
            fewer = [work(p, slips - {kind}) for kind in slips] + [work(p)]
        if np.abs(answer).max() < 1e6 and all(np.abs(answer - each).max() > 2e-3 for each in fewer):
            return p, slips, written(answer)


def kinds_found(p, **answers):
    return {finding.kind for finding in costlib.check_step(p.run(), p.steps, **answers)}


def honest_answers(p):
    """The exact result, and those of rounding or cutting off along the way."""
    cut = lambda values: np.trunc(np.round(values * 1e4, 6)) / 1e4  # noqa: E731
    return [
        written(each)
        for each in (work(p), cut(work(p)), work(p, (), lambda v: v.round(4)), work(p, (), cut))
    ]


def random_answer(seed):
    """Wrong in one value or in all of them, by up to a half."""
    p, random = problem(seed), np.random.default_rng(seed + 2)
    right = work(p)
    errors = random.uniform(0.02, 0.5, len(right)) * random.choice([-1, 1], len(right))
    errors *= np.arange(len(right)) == random.integers(len(right)) if seed % 3 else 1
    return p, written(right + errors * (np.abs(right) + 0.1))
