"""Replaces many rows with a few weighted ones that have the same cost, or nearly the same."""

from collections.abc import Iterable

import numpy as np

from costlib.core.arrays import Array
from costlib.core.fitting.rows import Rows


def triangular_factor(blocks: Iterable[Array]) -> Array:
    """The R of a tall matrix's QR factorisation. `blocks` are slices of the matrix's transpose."""
    factor: Array | None = None
    for block in blocks:
        tall: Array = block.T if factor is None else np.vstack([factor, block.T])
        factor = np.asarray(np.linalg.qr(tall, mode="r"))
    assert factor is not None
    return factor


def factored(rows: Rows) -> Rows:
    """Compresses by QR, which is exact for squared costs: a rotation preserves ‖Xθ − y‖."""
    factor = triangular_factor(np.vstack([b.design, b.targets]) for b in rows.blocks(4)).T
    weights = np.full(factor.shape[1], 1 / len(rows))
    return Rows(factor[:-1].copy(), factor[-1:].copy(), weights, even=True)


def binned(rows: Rows, bins: int) -> Rows:
    """Compresses one feature to two rows for each bin and class, which match three moments."""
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
    skew = np.bincount(cell, deviation * deviation * deviation)[used] / counts[used] / variance / 2
    reach = np.sqrt(variance + skew**2)
    nodes = np.concatenate([skew - reach, skew + reach]) + np.tile(mean[used] + used % bins, 2)
    shares = np.concatenate([reach + skew, reach - skew]) / np.tile(2 * reach, 2)
    classes = np.tile(used // bins, 2)
    targets = classes == np.arange(outputs)[:, None] if outputs > 1 else classes[None]
    return Rows(
        np.array([x.min() + width * nodes, np.ones(len(nodes))]),
        targets.astype(float),
        shares * np.tile(np.bincount(cell, rows.weights)[used], 2),
    )


def sampled(rows: Rows, size: int, of_classes: bool) -> Rows:
    """Draws a seeded importance sample, so that rare classes and outlying rows are not missed."""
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
