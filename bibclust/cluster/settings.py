"""How a collection is to be clustered. Each field is also an option of the command line."""

import sys
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args, get_type_hints

import msgspec
from msgspec import Meta, inspect, structs

from bibclust.errors import InputError

Method = Literal["leiden", "single-pass", "cliques"]
TermSource = Literal["auto", "citations", "keywords", "words"]
SimilarityMeasure = Literal["cosine", "tanimoto"]
CoverRule = Literal["type-1", "type-2", "type-3", "s-similarity", "jardine-sibson"]
Count = Annotated[int, Meta(ge=1)]


class _Checked(msgspec.Struct, frozen=True):
    """Fields that are annotated with their bounds, and last with their help text."""

    def __post_init__(self) -> None:
        for option in _options_of(type(self)):
            structs.force_setattr(self, option.name, option.checked(getattr(self, option.name)))


class SinglePassOptions(_Checked, frozen=True):
    """Controls of the single-pass tree (Salton and Bergmark 1976)."""

    threshold: Annotated[
        float, Meta(ge=0, le=1), "Least cosine with a centroid at which an item joins it."
    ] = 0.06
    leaf_size: Annotated[
        Annotated[int, Meta(ge=2)] | None,
        "Most items in a finest cluster; one more splits it. By default from --sizes.",
    ] = None
    branching: Annotated[
        Annotated[int, Meta(ge=3)] | None,
        "Most clusters under one parent; one more splits it. By default from --sizes.",
    ] = None
    breadth: Annotated[
        int, Meta(ge=1, le=1000), "Centroids that an item follows down at each level."
    ] = 8
    overlap: Annotated[int, Meta(ge=1, le=20), "Most finest clusters that one item may join."] = 1
    max_clusters: Annotated[Count | None, "Most finest clusters in all."] = None
    cited_works: Annotated[bool, "Cluster cited works as items in their own right, as in 1976."] = (
        False
    )


class CliqueOptions(_Checked, frozen=True):
    """Controls of the derivation from cliques (Osteen 1972)."""

    terms: Annotated[
        TermSource, "What documents are compared by; auto takes citations and words."
    ] = "auto"
    similarity: Annotated[SimilarityMeasure, "The similarity measure."] = "cosine"
    cover: Annotated[CoverRule, "The rule that joins cliques into clusters."] = "type-3"
    selection: Annotated[
        Literal["value", "typicality"], "How one of the candidate covers is chosen."
    ] = "value"
    cost: Annotated[
        Annotated[float, Meta(ge=0, lt=sys.float_info.max)] | None,
        "The cost parameter C; a higher one gives fewer levels and larger leaves. "
        "By default 0.3, or 0.2 under 200 records. --sizes takes its place.",
    ] = None
    max_thresholds: Annotated[Count, "Most thresholds tried for one class (Pt)."] = 2
    min_covers: Annotated[Count, "Candidate covers wanted for one class (Pc)."] = 2
    neighbours: Annotated[
        int,
        Meta(ge=0),
        "Thin each class's graph to this many nearest neighbours. "
        "0 follows the thesis to the letter, which suits only small collections.",
    ] = 10
    clique_limit: Annotated[
        Count | None,
        "Stop if one graph has more maximal cliques than this. "
        "By default a million, or 20 for each record if that is more.",
    ] = None


METHOD_OPTIONS: dict[str, type[SinglePassOptions | CliqueOptions]] = {
    "single-pass": SinglePassOptions,
    "cliques": CliqueOptions,
}


class Settings(_Checked, frozen=True):
    method: Annotated[Method, "The clustering method."] = "leiden"
    sizes: Annotated[
        tuple[int, ...] | None,
        "Typical cluster size per level, finest first, such as 30,200. "
        "By default chosen from the collection.",
    ] = None
    text: Annotated[bool, "Use titles, keywords and abstracts beside citations."] = True
    absorb: Annotated[bool, "Fold singly-cited items into the item that cites them."] = True
    seed: Annotated[int, Meta(ge=0, le=2**32 - 1), "The same seed gives the same result."] = 0
    options: SinglePassOptions | CliqueOptions | None = None

    @classmethod
    def of(cls, **given: Any) -> Self:
        """From the settings and the chosen method's options, side by side as keywords."""
        owners = {option.name: option.method for option in all_options()}
        if unknown := [name for name in given if name not in owners]:
            raise InputError(f"There is no setting {unknown[0]!r}. Known: {', '.join(owners)}.")
        own = {name: given.pop(name) for name in list(given) if owners[name]}
        given["sizes"] = _sizes(given.get("sizes"))
        settings = cls(**given)
        for name in own:
            if owners[name] != settings.method:
                raise InputError(f"{_flag(name)} applies only with --method {owners[name]}.")
        options = METHOD_OPTIONS.get(settings.method)
        return structs.replace(settings, options=options(**own) if options else None)

    def keywords(self) -> dict[str, Any]:
        """The inverse of `of`, fit for JSON."""
        general = msgspec.to_builtins(self)
        return {**(general.pop("options") or {}), **general}

    def changed(self, **given: Any) -> Self:
        """These settings with some replaced. Another method starts from its own defaults."""
        is_same = given.get("method", self.method) == self.method
        kept = self if is_same else structs.replace(self, options=None)
        return self.of(**kept.keywords() | given)


class Option(NamedTuple):
    """One setting, for the interfaces to offer. `method` is None if it holds for all."""

    name: str
    method: str | None
    type: Any
    default: Any
    help: str
    bounded: Any
    """`type` with its bounds."""

    def checked(self, value: Any) -> Any:
        value = value.tolist() if hasattr(value, "tolist") else value  # one of numpy's numbers
        try:
            return msgspec.convert(value, self.bounded, strict=False)
        except msgspec.ValidationError:
            wanted = self._wanted(inspect.type_info(self.bounded))
            raise InputError(f"{_flag(self.name)} must be {wanted}, not {value!r}.") from None

    def _wanted(self, kind: inspect.Type) -> str:
        match kind:
            case inspect.UnionType():
                return self._wanted(kind.types[0])
            case inspect.LiteralType():
                return f"one of {', '.join(get_args(self.type))}"
            case inspect.IntType() | inspect.FloatType():
                span = f"from {kind.ge} to {kind.le}" if kind.le else f"of at least {kind.ge}"
                return f"a {'whole ' if isinstance(kind, inspect.IntType) else ''}number {span}"
        return "True or False" if self.type is bool else "a list of whole numbers"


def all_options() -> list[Option]:
    return [
        option for owner in (Settings, *METHOD_OPTIONS.values()) for option in _options_of(owner)
    ]


@cache
def _options_of(owner: type[_Checked]) -> list[Option]:
    method = next((name for name, own in METHOD_OPTIONS.items() if own is owner), None)
    types = get_type_hints(owner)
    return [
        Option(
            field.name,
            method,
            types[field.name],
            field.default,
            get_args(field.type)[-1],
            field.type,
        )
        for field in structs.fields(owner)
        if field.name != "options"
    ]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _sizes(given: Any) -> tuple[int, ...] | None:
    if given is None or given in ("", "auto"):
        return None
    problem = InputError(
        f"--sizes must be rising whole numbers of at least 2, such as 30,200, not {given!r}."
    )
    try:
        parts = (
            given.replace(",", " ").replace(";", " ").split() if isinstance(given, str) else given
        )
        sizes = (given,) if isinstance(given, int) else tuple(map(int, parts))
    except (TypeError, ValueError) as error:
        raise problem from error
    if not sizes or any(finer >= coarser for finer, coarser in pairwise((1, *sizes))):
        raise problem
    return sizes
