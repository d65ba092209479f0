"""Processor instructions on the 64-bit words of a bitset, for use inside kernels."""

from typing import Any

from numba import boolean
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(_context: Any, word: Any) -> Any:
    return word(word), lambda _, builder, _signature, arguments: builder.ctpop(arguments[0])


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(_context: Any, word: Any) -> Any:
    """The place of the lowest bit that is set."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(boolean, False))

    return word(word), generate
