"""Small seeded data sets for the tests."""

import numpy as np
import pandas as pd

import costlib
from costlib.core.costs.registry import COSTS

#: Each with a built-in cost whose data suits it.
TYPED_LOSSES = [
    ("mse", costlib.TypedLoss("ln(cosh(r))")),
    ("mse", costlib.TypedLoss("ln(1 + (r/k)^2)", k=2)),
    ("mse", costlib.TypedLoss("where(r > 0, 3r^2, |r|^1,5) + max(0, r - 1) - 2")),
    ("poisson", costlib.TypedLoss("p - y log(p)", "counts")),
    ("hinge", costlib.TypedLoss("-y (1-p)^γ log(p) - (1-y) p^γ log(1-p)", "binary", γ=2.5)),
    ("hinge", costlib.TypedLoss("exp(-(2y - 1) z)", "binary")),
    ("cross_entropy", costlib.TypedLoss("-(1 - p)^2 log(p)", "multiclass")),
]


def dataset(x, y, **options):
    x = np.asarray(x, dtype=float).reshape(len(y), -1)
    frame = pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(x.shape[1])]).assign(y=y)
    return costlib.Dataset.from_frame(frame, list(frame.columns[:-1]), "y", **options)


def random_data(cost, rows=60, features=2, seed=0, noise=1.5):
    """Data that suits `cost`, with features on different scales and classes that overlap."""
    rng = np.random.default_rng(seed)
    plain = rng.normal(size=(rows, features))
    x = plain * rng.uniform(0.5, 3, features) + rng.normal(size=features)
    classes = {"regression": 1, "binary": 2, "multiclass": 3}[COSTS[cost].task]
    scores = plain @ rng.normal(size=(features, classes)) + noise * rng.normal(size=(rows, classes))
    if cost == "poisson":
        return dataset(x, rng.poisson(np.exp(1 + scores[:, 0] / 3)))
    if classes == 1:
        return dataset(x, 3 + scores[:, 0])
    y = scores.argmax(axis=1)
    y[:classes] = range(classes)
    return dataset(x, y)


def houses():
    return dataset([50, 80, 120], [150, 240, 370])


def line_with_a_gap_code():
    """About y = 2x + 1, but for one row where 99999999 stands for "not known"."""
    x = np.linspace(0.1, 3, 30)
    return dataset(x, np.where(np.arange(30) == 7, 99_999_999, 2 * x + 1 + np.sin(9 * x) / 50))


def plain_value(objective, params):
    """The objective by the textbook's route: model, predictions, losses, mean, penalty."""
    data, model = objective.data, objective.model(params)
    scores = data.x @ np.atleast_2d(model.weights).T + model.intercept
    if objective.cost == "cross_entropy":
        true = scores[np.arange(len(data)), data.classes.codes]
        mean = np.mean(np.logaddexp.reduce(scores, axis=1) - true) / np.log(
            objective.settings.log_base
        )
    elif objective.cost == "binary_cross_entropy":
        mean = np.mean(np.logaddexp(0, scores[:, 0]) - data.y * scores[:, 0])
        mean /= np.log(objective.settings.log_base)
    else:
        constants = {"delta": objective.settings.delta or 1.0, "tau": objective.settings.tau}
        predicted = model.predict(data.x)
        mean = costlib.cost(
            objective.cost, data.y, predicted, objective.settings.log_base, **constants
        )
    weights = np.reshape(params, (-1, data.x.shape[1] + 1))[:, :-1]
    return mean + objective.settings.l2 * np.sum(weights**2)
