"""One row for each group, and the tests against the control."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from bibclust.analyses.authors.author_statistics import citation_columns
from bibclust.analyses.authors.portfolios import Portfolios, numbers, reals
from bibclust.analyses.groups import inference
from bibclust.analyses.groups.people import fig_7, items_of_person
from bibclust.core.arrays import Floats, in_threads

_TESTS = {
    "group": pl.String,
    "measure": pl.String,
    "value": pl.Float64,
    "control_value": pl.Float64,
    "compared": pl.Int64,
    "control_compared": pl.Int64,
    "p_value": pl.Float64,
}
_SCORES = {"mncs": "ncs", "top10_share": "top10"}


def summary_table(
    groups: list[str],
    control: str,
    people: pl.DataFrame,
    papers: pl.DataFrame,
    owned: Portfolios,
    indicators: pl.DataFrame,
    seed: int,
) -> pl.DataFrame:
    """Row i describes `groups[i]`, whose distinct papers are row i of `owned`."""
    table = pl.DataFrame({"group": groups}, {"group": pl.String})
    fractions = papers.group_by("group").agg(fractional_papers=pl.col("fraction").sum().round(9))
    items = _items_by_group(people)
    return (
        table.with_columns(is_control=pl.col("group") == control)
        .join(fig_7(people), on="group", how="left", maintain_order="left")
        .join(fractions, on="group", how="left", maintain_order="left")
        .with_columns(
            pl.selectors.integer().fill_null(0),
            pl.col("fractional_papers").fill_null(0),
            **citation_columns(owned, indicators),
        )
        .rename({"papers": "distinct_papers"})
        .with_columns(
            **_with_interval("mncs", "mncs", _scores(owned, indicators["ncs"]), seed),
            **_with_interval("top10_share", "top10", _scores(owned, indicators["top10"]), seed),
            **_with_interval(
                "papers_per_person",
                "papers_per_person",
                [items.get(group, np.empty(0)) for group in groups],
                seed,
            ),
        )
    )


def tests_table(
    groups: list[str],
    people: pl.DataFrame,
    owned: Portfolios,
    indicators: pl.DataFrame,
    *,
    authors_only: bool,
    seed: int,
) -> pl.DataFrame:
    """Each group against the control, which is the last of `groups`.

    A control drawn from the collection's authors has nobody without a paper, so with
    `authors_only` such people are left out of the group too. So are papers that the two share.
    """
    items = _items_by_group(people.filter(items_of_person() > 0) if authors_only else people)
    scores = {measure: numbers(indicators[column]) for measure, column in _SCORES.items()}

    def samples(number: int) -> Iterator[tuple[str, Floats, Floats]]:
        group, control = (items.get(groups[n], np.empty(0)) for n in (number, -1))
        yield "papers_per_person", group, control
        ours, theirs = owned.papers_of(number), owned.papers_of(len(groups) - 1)
        apart = [a[~np.isin(a, b, kind="table")] for a, b in [(ours, theirs), (theirs, ours)]]
        for measure, values in scores.items():
            yield measure, _known(values[apart[0]]), _known(values[apart[1]])

    def tested(number: int) -> list[tuple[object, ...]]:
        return [
            (
                *(groups[number], measure, ours.mean(), theirs.mean(), len(ours), len(theirs)),
                inference.permutation_p(ours, theirs, seed),
            )
            for measure, ours, theirs in samples(number)
            if len(ours) and len(theirs)
        ]

    rows = [row for rows in in_threads(tested, range(len(groups) - 1)) for row in rows]
    table = pl.DataFrame(rows, pl.Schema(_TESTS), orient="row")
    adjusted = np.empty(table.height)
    for measure in table["measure"].unique():
        family = (table["measure"] == measure).to_numpy()
        adjusted[family] = inference.holm(table["p_value"].to_numpy()[family])
    return table.with_columns(p_adjusted=adjusted)


def _items_by_group(people: pl.DataFrame) -> dict[str, Floats]:
    lists = people.group_by("group").agg(items_of_person().cast(pl.Float64))
    return {group: items.to_numpy() for group, items in zip(*lists, strict=True)}


def _known(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def _scores(owned: Portfolios, column: pl.Series) -> list[Floats]:
    values = numbers(column)
    return [_known(values[owned.papers_of(group)]) for group in range(len(owned.sizes))]


def _with_interval(name: str, stem: str, samples: list[Floats], seed: int) -> dict[str, pl.Series]:
    bounds = np.reshape(
        in_threads(lambda values: inference.interval(values, seed), samples), (-1, 2)
    )
    means = np.array([values.mean() if len(values) else np.nan for values in samples])
    return {
        name: reals(means),
        f"{stem}_low": reals(bounds[:, 0]),
        f"{stem}_high": reals(bounds[:, 1]),
    }
