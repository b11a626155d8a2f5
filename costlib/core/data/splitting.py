"""Chooses the held-out rows. Appending a row does not change the choice among earlier ones."""

from zlib import crc32

import numpy as np

from costlib.core.arrays import Array


def held_out_mask(count: int, share: float, seed: int, group: str = "") -> Array:
    """Holds out one random row from each stretch of 1/share rows. The first row is never taken, so
    that every class has one to train on."""
    edges = np.ceil(np.arange(int(count * share) + 2) / share - 1e-9)
    edges[0] = 1
    chances = np.random.default_rng([seed, crc32(group.encode())]).random(len(edges) - 1)
    chosen = (edges[:-1] + chances * np.diff(edges)).astype(int)
    mask = np.zeros(count, bool)
    mask[chosen[chosen < count]] = True
    return mask


def stratified_mask(labels: tuple[str, ...], codes: Array, share: float, seed: int) -> Array:
    mask = np.zeros(len(codes), bool)
    for code, label in enumerate(labels):
        members = np.flatnonzero(codes == code)
        mask[members] = held_out_mask(len(members), share, seed, label)
    return mask
