"""How a collection is to be clustered."""

from collections.abc import Iterator
from dataclasses import Field, asdict, dataclass, field, fields
from itertools import pairwise
from typing import Any, Literal, Self, get_args

from bibclust.cluster.options import CliqueOptions, SinglePassOptions
from bibclust.errors import InputError

Method = Literal["leiden", "single-pass", "cliques"]
METHOD_OPTIONS: dict[str, type[SinglePassOptions | CliqueOptions]] = {
    "single-pass": SinglePassOptions,
    "cliques": CliqueOptions,
}


@dataclass(frozen=True)
class Settings:
    method: Method = field(default="leiden", metadata={"help": "The clustering method."})
    sizes: tuple[int, ...] | None = field(
        default=None,
        metadata={
            "help": "Typical cluster size per level, finest first, such as 30,200. "
            "By default chosen from the collection."
        },
    )
    text: bool = field(
        default=True, metadata={"help": "Use titles, keywords and abstracts beside citations."}
    )
    absorb: bool = field(
        default=True, metadata={"help": "Fold singly-cited items into the item that cites them."}
    )
    seed: int = field(default=0, metadata={"help": "The same seed gives the same result."})
    options: SinglePassOptions | CliqueOptions | None = None

    @classmethod
    def of(cls, **given: Any) -> Self:
        """From the settings and the chosen method's options, side by side as keywords."""
        method = given.get("method", "leiden")
        if method not in get_args(Method):
            raise InputError(f"--method must be one of {', '.join(get_args(Method))}.")
        if not isinstance(seed := given.get("seed", 0), int) or not 0 <= seed < 2**32:
            raise InputError(f"--seed must be a whole number from 0 to {2**32 - 1}.")
        owners = {option.name: owner for owner, option in all_options()}
        for name in given:
            if name not in owners:
                raise InputError(f"There is no setting {name!r}. Known: {', '.join(owners)}.")
            if owners[name] not in (None, method):
                flag = "--" + name.replace("_", "-")
                raise InputError(f"{flag} applies only with --method {owners[name]}.")
        general = {name: value for name, value in given.items() if owners[name] is None}
        own = {name: value for name, value in given.items() if owners[name] is not None}
        options = METHOD_OPTIONS[method](**own) if method in METHOD_OPTIONS else None
        general |= {"sizes": _sizes(general.get("sizes")), "options": options}
        return cls(**general)

    def keywords(self) -> dict[str, Any]:
        """The inverse of `of`, fit for JSON."""
        general = asdict(self)
        return {**(general.pop("options") or {}), **general}

    def changed(self, **given: Any) -> Self:
        """These settings with some replaced. Another method starts from its own defaults."""
        kept = self.keywords()
        if given.get("method", self.method) != self.method:
            kept = {o.name: kept[o.name] for owner, o in all_options() if owner is None}
        return self.of(**kept | given)


def all_options() -> Iterator[tuple[str | None, Field[Any]]]:
    """Every setting, with the method it belongs to, or None if it holds for all."""
    yield from ((None, option) for option in fields(Settings) if option.name != "options")
    for method, options in METHOD_OPTIONS.items():
        yield from ((method, option) for option in fields(options))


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
