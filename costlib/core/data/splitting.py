"""Chooses the held-out rows: by their places in the table, or by a rank that each row keeps."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
import scipy

from costlib.core.arrays import Array

# Where the features take only a few values, rows that agree in them are no copies. Fewer
# values will do if such rows always agree in the target too.
_MANY_VALUES, _FEW_VALUES = 20, 8
_FEATURES_COMPARED = 64


def mask_by_position(count: int, share: float, seed: int, group: str = "") -> Array:
    """Holds out one random row from each stretch of 1/share rows, but never the first row.
    Stored work depends on this: never change it."""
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
        mask[members] = mask_by_position(len(members), share, seed, label)
    return mask


def mask_by_rank(
    ranks: Array, groups: Array, strata: Array, levels: Sequence[Array], share: float
) -> Array:
    """Holds out the share of each stratum that ranks lowest, in whole groups.

    Every argument has an entry for each row, and the rows of a group have one rank. Each of
    `levels` is a column's codes. Every code keeps a row to train on.
    """
    _, firsts, members, sizes = np.unique(groups, True, True, True)
    order = np.argsort(ranks[firsts], kind="stable")
    places = np.argsort(order)[members]
    is_free = np.ones(len(order), bool)
    for codes in levels:
        last = np.zeros(codes.max() + 1, int)
        np.maximum.at(last, codes, places)
        is_free[last[np.unique(codes)]] = False
    is_held = np.zeros(len(order), bool)
    own, sizes = strata[firsts][order], sizes[order]
    for stratum in np.unique(own):
        free = np.flatnonzero((own == stratum) & is_free)
        middles = np.cumsum(sizes[free]) - sizes[free] / 2
        is_held[free] = middles <= share * sizes[own == stratum].sum() + 1e-9
    return np.asarray(is_held[places])


def random_ranks(keys: Array, groups: Array, seed: int) -> Array:
    """A number from 0 to 1 for each row, which depends only on the seed and its group's keys."""
    members = np.unique(groups, return_inverse=True)[1]
    own = np.full(members.max() + 1, np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(own, members, keys.astype(np.uint64))
    # Groups with equal keys are told apart by how many such came before.
    order = np.argsort(own, kind="stable")
    earlier = np.arange(len(own)) - np.searchsorted(own[order], own[order])
    own[order] = mixed(mixed(own[order]) + earlier.astype(np.uint64))
    return np.asarray(mixed(own + np.uint64(seed))[members] / 2.0**64)


def mixed(keys: Array) -> Array:
    """SplitMix64, a hash of each 64-bit key. Stored splits depend on it: never change it."""
    keys = keys + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(keys ^ (keys >> np.uint64(31)))


def number_keys(values: Array) -> Array:
    """A key for each number, the same for every gap and for both zeros."""
    return np.asarray(np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64))


def copies_among(features: Array, targets: Array) -> Array:
    """A group for each row of (features, rows). Rows with the same features share one."""
    keys = np.zeros(features.shape[1], np.uint64)
    for values in features[:: len(features) // _FEATURES_COMPARED + 1]:
        keys = mixed(keys + number_keys(values))
    distinct, groups = np.unique(keys, return_inverse=True)
    are_whole = len(np.unique(keys + number_keys(targets))) == len(distinct)
    has_copies = len(distinct) >= min(_FEW_VALUES if are_whole else _MANY_VALUES, len(keys) / 2)
    return groups if has_copies else np.arange(len(keys))


def joined(groups: Array, others: Array) -> Array:
    """The groups, joined wherever they share one of the `others`, unless that chains up a tenth of
    all rows."""
    size = groups.max() + others.max() + 2
    links = scipy.sparse.coo_array(
        (np.ones(len(groups)), (groups, groups.max() + 1 + others)), (size, size)
    )
    both = scipy.sparse.csgraph.connected_components(links, directed=False)[1][groups]
    return both if np.bincount(both).max() <= len(groups) / 10 else groups
