"""Narrowing the features of bylines to the few that can join any."""

from typing import NamedTuple

import numpy as np

from bibclust.core.arrays import Floats, Ints, Sparse, kernel

_SCATTER = 2654435761  # Knuth's multiplicative hash


class SharedFeatures(NamedTuple):
    """The features that bylines share with others of their block, numbered from 0."""

    starts: Ints
    features: Ints
    held_kinds: Ints  # by byline, a bit for each kind of which it has any feature, shared or not
    kinds: Ints  # of each feature
    weights: Floats


def shared_features(
    cells: Sparse, bounds: Ints, signatures: Ints, kinds: Ints, weights: Floats
) -> SharedFeatures:
    """From bylines by features, which it uses up. A byline's own signature is no evidence."""
    starts, features = cells.indptr.astype(np.int64), np.asarray(cells.indices, np.int32)
    slots = np.zeros((2, 4 * np.diff(starts[bounds]).max() + 2), np.int32)
    held_kinds, known = np.zeros(len(signatures), np.int8), np.empty_like(features)
    count = _keep_shared(
        bounds, starts, features, signatures, kinds, weights, slots, held_kinds, known
    )
    known = known[:count]
    return SharedFeatures(starts, features[: starts[-1]], held_kinds, kinds[known], weights[known])


@kernel
def _keep_shared(
    bounds: Ints,
    starts: Ints,
    features: Ints,
    signatures: Ints,
    kinds: Ints,
    weights: Floats,
    slots: Ints,
    held_kinds: Ints,
    known: Ints,
) -> int:
    """Keep in place the features that recur in a block, and give them numbers that lie together.

    Returns how many there are; `known` gets their old numbers.
    """
    # A hash table for each block fits the processor's cache, as an array of all features does not.
    held, numbers = slots[0], slots[1]  # -1 numbers a feature that is seen once
    count = kept = 0
    for block in range(len(bounds) - 1):
        start, stop = bounds[block], bounds[block + 1]
        size = 1
        while size <= 2 * (starts[stop] - starts[start]):
            size *= 2
        for slot in range(size):
            held[slot] = numbers[slot] = -1
        for byline in range(start, stop):
            for cell in range(starts[byline], starts[byline + 1]):
                feature = features[cell]
                slot = ((feature * _SCATTER) >> 12) & (size - 1)
                while held[slot] >= 0 and held[slot] != feature:
                    slot = (slot + 1) & (size - 1)
                features[cell] = -1 if feature == signatures[byline] else slot
                if feature != signatures[byline]:
                    held_kinds[byline] |= 1 << kinds[feature]
                    if held[slot] >= 0 and numbers[slot] < 0 and weights[feature] > 0:
                        numbers[slot], known[count] = count, feature
                        count += 1
                    held[slot] = feature
        for byline in range(start, stop):
            first, starts[byline] = starts[byline], kept
            for cell in range(first, starts[byline + 1]):
                if features[cell] >= 0 and numbers[features[cell]] >= 0:
                    features[kept] = numbers[features[cell]]
                    kept += 1
    starts[-1] = kept
    return count
