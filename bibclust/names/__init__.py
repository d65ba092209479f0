"""Personal names, as sources and people write them, and which of them can mean one person.

>>> import polars as pl
>>> written = parse(pl.Series(["Lovelace AB", "Byron, Ada", "Ada Lovelace"]))
>>> matches(parse(pl.Series(["Lovelace, Ada"])), written).select("right", "is_same").rows()
[(0, False), (2, True)]
"""

from bibclust.names.matching import matches
from bibclust.names.parsing import parse

__all__ = ["matches", "parse"]
