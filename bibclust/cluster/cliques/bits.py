"""Processor instructions on the 64-bit words of a bitset, for use inside kernels."""

from collections.abc import Callable
from typing import Any, cast

from numba import boolean
from numba.extending import intrinsic


def _instruction(typer: Callable[..., Any]) -> Callable[[int], int]:
    return cast(Callable[[int], int], intrinsic(typer))


@_instruction
def bit_count(_context: Any, word: Any) -> Any:
    return word(word), lambda _, builder, _signature, arguments: builder.ctpop(arguments[0])


@_instruction
def lowest_bit(_context: Any, word: Any) -> Any:
    """The place of the lowest bit that is set."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(boolean, False))

    return word(word), generate
