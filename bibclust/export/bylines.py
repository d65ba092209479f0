"""Names in the one form that reference managers all read."""

import polars as pl

from bibclust.names.parsing import PARTICLE

_INITIALS_LAST = r"^([^,.]*?\p{L}{2}) ((?:\p{Lu}-?){1,3}|(?:\p{Lu}\.[ -]?)+)$"
_SURNAME_LAST = rf"^([^,]+?) ((?:(?i:{PARTICLE}) )*[^ ,]+(?: [JS]r\.?)?)$"


def surname_first(name: pl.Expr) -> pl.Expr:
    """Turn "Ada van Dam" into "van Dam, Ada", and "Byron AK" into "Byron, AK"."""
    return name.str.replace(_INITIALS_LAST, "$1, $2").str.replace(_SURNAME_LAST, "$2, $1")
