"""A few weighted rows that stand in for many, and have the same cost or nearly."""

from collections.abc import Iterable

import numpy as np

from costlib.core.arrays import Array
from costlib.core.fitting.rows import Rows


def triangular_factor(blocks: Iterable[Array]) -> Array:
    """R of the QR factorisation of a tall matrix, whose transpose comes a block at a time."""
    factor: Array | None = None
    for block in blocks:
        tall: Array = block.T if factor is None else np.vstack([factor, block.T])
        factor = np.asarray(np.linalg.qr(tall, mode="r"))
    assert factor is not None
    return factor


def factored(rows: Rows) -> Rows:
    """Exact for squared costs: ‖Xθ − y‖ survives the rotation that makes [X y] triangular."""
    factor = triangular_factor(np.vstack([b.design, b.targets]) for b in rows.blocks(4)).T
    return Rows(factor[:-1].copy(), factor[-1:].copy(), np.full(factor.shape[1], 1 / len(rows)))


def binned(rows: Rows, bins: int) -> Rows:
    """For one feature and classes: two rows for each bin and class, matching three moments."""
    x = rows.design[0]
    width = np.ptp(x) / bins or 1.0
    position = (x - x.min()) / width
    lower = np.minimum(position.astype(int), bins - 1)
    outputs = len(rows.targets)
    cell, offset = rows.class_codes() * bins + lower, position - lower
    counts = np.bincount(cell)
    used = np.flatnonzero(counts)
    mean = np.bincount(cell, offset) / np.maximum(counts, 1)
    deviation = offset - mean[cell]
    variance = np.bincount(cell, deviation * deviation)[used] / counts[used] + 1e-30
    lean = np.bincount(cell, deviation * deviation * deviation)[used] / counts[used] / variance / 2
    reach = np.sqrt(variance + lean**2)
    nodes = np.concatenate([lean - reach, lean + reach]) + np.tile(mean[used] + used % bins, 2)
    shares = np.concatenate([reach + lean, reach - lean]) / np.tile(2 * reach, 2)
    classes = np.tile(used // bins, 2)
    targets = classes == np.arange(outputs)[:, None] if outputs > 1 else classes[None]
    return Rows(
        np.array([x.min() + width * nodes, np.ones(len(nodes))]),
        targets.astype(float),
        shares * np.tile(np.bincount(cell, rows.weights)[used], 2),
    )


def sampled(rows: Rows, size: int, of_classes: bool) -> Rows:
    """A seeded sample, weighted so that rare classes and far-out rows are not missed."""
    if len(rows) <= size:
        return rows
    leverage = np.einsum("im,im->m", rows.design, rows.design)
    if of_classes:
        rarity = 1 / np.bincount(codes := rows.class_codes())[codes]
    else:
        rarity = np.abs(rows.targets[0] - rows.targets[0].mean()) + np.finfo(float).tiny
    chance = (2 / len(rows) + leverage / leverage.sum() + rarity / rarity.sum()) / 4
    drawn = np.random.default_rng(0).choice(len(rows), size, p=chance)
    weights = rows.weights[drawn] / chance[drawn]
    return Rows(rows.design[:, drawn], rows.targets[:, drawn], weights / weights.sum())
