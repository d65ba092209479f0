"""Settings of the two published methods. Each field is also an option of the command line."""

import math
from dataclasses import dataclass, field, fields
from typing import Literal, get_args, get_origin

from bibclust.errors import InputError

Terms = Literal["auto", "citations", "keywords", "words"]
Similarity = Literal["cosine", "tanimoto"]
CoverRule = Literal["type-1", "type-2", "type-3", "s-similarity", "jardine-sibson"]
Selection = Literal["value", "typicality"]


@dataclass(frozen=True)
class SinglePassOptions:
    """Controls of the single-pass tree (Salton and Bergmark 1976)."""

    threshold: float = field(
        default=0.06,
        metadata={"help": "Least cosine with a centroid at which an item joins it.", "most": 1},
    )
    leaf_size: int | None = field(
        default=None,
        metadata={
            "help": "Most items in a finest cluster; one more splits it. By default from --sizes.",
            "least": 2,
        },
    )
    branching: int | None = field(
        default=None,
        metadata={
            "help": "Most clusters under one parent; one more splits it. By default from --sizes.",
            "least": 3,
        },
    )
    breadth: int = field(
        default=8,
        metadata={
            "help": "Centroids that an item follows down at each level.",
            "least": 1,
            "most": 1000,
        },
    )
    overlap: int = field(
        default=1,
        metadata={"help": "Most finest clusters that one item may join.", "least": 1, "most": 20},
    )
    max_clusters: int | None = field(
        default=None, metadata={"help": "Most finest clusters in all.", "least": 1}
    )
    cited_works: bool = field(
        default=False,
        metadata={"help": "Cluster cited works as items in their own right, as in 1976."},
    )

    def __post_init__(self) -> None:
        _validate(self)


@dataclass(frozen=True)
class CliqueOptions:
    """Controls of the derivation from cliques (Osteen 1972)."""

    terms: Terms = field(
        default="auto",
        metadata={"help": "What documents are compared by; auto takes citations and words."},
    )
    similarity: Similarity = field(default="cosine", metadata={"help": "The similarity measure."})
    cover: CoverRule = field(
        default="type-3", metadata={"help": "The rule that joins cliques into clusters."}
    )
    selection: Selection = field(
        default="value", metadata={"help": "How one of the candidate covers is chosen."}
    )
    cost: float | None = field(
        default=None,
        metadata={
            "help": "The cost parameter C; a higher one gives fewer levels and larger leaves. "
            "By default 0.3, or 0.2 under 200 records. --sizes takes its place."
        },
    )
    max_thresholds: int = field(
        default=2, metadata={"help": "Most thresholds tried for one class (Pt).", "least": 1}
    )
    min_covers: int = field(
        default=2, metadata={"help": "Candidate covers wanted for one class (Pc).", "least": 1}
    )
    neighbours: int = field(
        default=10,
        metadata={
            "help": "Thin each class's graph to this many nearest neighbours. "
            "0 follows the thesis to the letter, which suits only small collections."
        },
    )
    clique_limit: int | None = field(
        default=None,
        metadata={
            "help": "Stop if one graph has more maximal cliques than this. "
            "By default a million, or 20 for each record if that is more.",
            "least": 1,
        },
    )

    def __post_init__(self) -> None:
        _validate(self)


def _validate(options: SinglePassOptions | CliqueOptions) -> None:
    for option in fields(options):
        value, name = getattr(options, option.name), "--" + option.name.replace("_", "-")
        kinds = get_args(option.type) or (option.type,)
        if get_origin(option.type) is Literal:
            if value not in kinds:
                raise InputError(f"{name} must be one of {', '.join(kinds)}, not {value!r}.")
        elif bool not in kinds and not (value is None and type(None) in kinds):
            least, most = option.metadata.get("least", 0), option.metadata.get("most", math.inf)
            is_number = isinstance(value, int | float if float in kinds else int)
            if not (is_number and least <= value <= most and value < math.inf):
                kind = "a number" if float in kinds else "a whole number"
                span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
                raise InputError(f"{name} must be {kind} {span}, not {value!r}.")
