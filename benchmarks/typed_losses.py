"""200 steps of a typed loss on 100,000 × 5, against a NumPy loop written by hand for that loss."""

from collections.abc import Callable, Iterator

import numpy as np

import costlib
from benchmarks.common import Row, Textbook, objective, seconds, slower_row
from costlib.core.arrays import Array

#: From the scores and the targets to the losses and their slopes.
ByHand = Callable[[Array, Array], tuple[Array, Array]]


def _squared(z: Array, y: Array) -> tuple[Array, Array]:
    r = z - y
    return r**2, 2 * r


def _log_cosh(z: Array, y: Array) -> tuple[Array, Array]:
    r = z - y
    return np.log(np.cosh(r)), np.tanh(r)


def _cauchy(z: Array, y: Array) -> tuple[Array, Array]:
    r = z - y
    return np.log1p((r / 2) ** 2), 2 * r / (4 + r**2)


def _focal(z: Array, y: Array) -> tuple[Array, Array]:
    side = 2 * y - 1
    q = 1 / (1 + np.exp(-side * z))
    weight, log = (1 - q) ** 2, np.log(q)
    return -weight * log, side * weight * (2 * q * log - (1 - q))


_FOCAL = "-y (1 - p)^2 log(p) - (1 - y) p^2 log(1 - p)"
LOSSES: dict[str, tuple[costlib.TypedLoss, ByHand]] = {
    "`r^2`": (costlib.TypedLoss("r^2"), _squared),
    "log-cosh": (costlib.TypedLoss("ln(cosh(r))"), _log_cosh),
    "Cauchy": (costlib.TypedLoss("ln(1 + (r/k)^2)", k=2), _cauchy),
    "focal": (costlib.TypedLoss(_FOCAL, "binary"), _focal),
}


def measure() -> Iterator[Row]:
    for name, (loss, by_hand) in LOSSES.items():
        yield _measure(name, loss, by_hand)


def _measure(name: str, loss: costlib.TypedLoss, by_hand: ByHand) -> Row:
    like = objective("mse" if loss.task == "regression" else "hinge", 100_000, 5)
    x, y = Textbook(like).x, like.data.y

    def ours() -> Array:
        return costlib.descend(costlib.Objective(like.data, loss), learning_rate=0.01).costs

    def loop() -> list[float]:
        params, costs = np.zeros(x.shape[1]), []
        for _ in range(201):
            losses, slopes = by_hand(x @ params, y)
            costs.append(losses.mean())
            params = params - 0.01 * (slopes @ x) / len(x)
        return costs

    np.testing.assert_allclose(ours(), loop(), rtol=1e-9)
    return slower_row(f"200 steps, typed {name}", seconds(ours), seconds(loop), 2)
