"""Numbering the distinct strings of a long column."""

from typing import cast

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints, kernel
from bibclust.core.schema import on_all_cores


def intern(texts: pl.Series) -> tuple[Ints, pl.Series]:
    """A code for each string, and the distinct strings in the order in which they first occur.

    Strings are told apart by a 64-bit hash, which is several times faster than a join. Among ten
    million distinct strings, the chance that any two are confused is three in a million.
    """
    hashes = on_all_cores(texts.to_frame("text"), pl.col("text").hash())
    estimate = cast(int, hashes.approx_n_unique())
    slots = 1 << (2 * estimate + 1024).bit_length()
    codes, firsts = _number(hashes.to_numpy(writable=True), slots)
    return codes, texts.gather(firsts)


@kernel
def _number(hashes: Ints, slots: int) -> tuple[Ints, Ints]:
    held = np.zeros(slots, np.uint64)
    numbers = np.full(slots, -1, np.int32)
    codes = np.empty(len(hashes), np.int32)
    firsts = np.empty(slots, np.uint32)
    count = 0
    for index in range(len(hashes)):
        slot = np.int64(hashes[index]) & (slots - 1)
        while numbers[slot] >= 0 and held[slot] != hashes[index]:
            slot = (slot + 1) & (slots - 1)
        if numbers[slot] < 0:
            held[slot], numbers[slot], firsts[count] = hashes[index], count, index
            count += 1
        codes[index] = numbers[slot]
    return codes, firsts[:count]
