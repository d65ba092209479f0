"""Counting in the 64-bit words of a bitset. The compiler turns each into one instruction."""

from bibclust.core.arrays import kernel_helper


@kernel_helper
def bit_count(word: int) -> int:
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count


@kernel_helper
def lowest_bit(word: int) -> int:
    """The place of the lowest bit that is set."""
    return bit_count(~word & (word - 1))
