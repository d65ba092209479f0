"""What a reader must be told about a comparison."""

from collections.abc import Iterator

import polars as pl

from bibclust.analyses.authors.impact import BASIS_WORDS, LEAST_REFERENCE_SET, Basis
from bibclust.analyses.groups.result import Comparison

_FEW_PAPERS = 30


def notes(comparison: Comparison, basis: Basis, unattributed: int) -> tuple[str, ...]:
    if comparison.summary.is_empty():
        return (f"The records name no {comparison.by}. Give a roster to compare groups of people.",)
    return (
        *filter(None, [comparison.request.doubts]),
        *_members(comparison, unattributed),
        _control(comparison),
        *_outside(comparison.summary),
        *_impact(comparison.papers, basis),
        *_small_groups(comparison.summary),
    )


def _members(comparison: Comparison, unattributed: int) -> Iterator[str]:
    if comparison.by == "roster":
        groups = comparison.summary.filter(~pl.col("is_control"))
        persons, ambiguous, absent = groups.select("persons", "ambiguous", "absent").sum().row(0)
        yield (
            f"Names: {persons - ambiguous - absent:,} matched, {ambiguous:,} ambiguous, "
            f"{absent:,} absent. Ambiguous and absent people count as persons without papers."
        )
    else:
        yield (
            f"The groups are the {comparison.by} with the most papers. A group's papers are those "
            "that give its address; its persons are their authors at that address."
        )
    if unattributed:
        yield (
            f"Papers whose source does not say which author has which address: {unattributed:,}. "
            "They count as the groups' papers, but add no persons."
        )
    if comparison.request.cited_works:
        yield "Cited works count as papers of their first authors in the columns on persons."


def _control(comparison: Comparison) -> str:
    request, persons = comparison.request, comparison.summary.filter("is_control")["persons"]
    if persons.is_empty():
        cause = (
            "none was wanted" if request.control_size == 0 else "there is nobody outside the groups"
        )
        return f"There is no control sample, since {cause}."
    sample = f"The control is a random sample of {persons.item():,} (seed {request.seed})"
    if request.population:
        return f"{sample} from the people in {request.population} who are in no group."
    return (
        f"{sample} from the collection's authors who are in no group. All of them have a paper, "
        "so the tests compare them only with those members of a group who have one too."
    )


def _outside(summary: pl.DataFrame) -> Iterator[str]:
    sources = set(summary.filter(pl.col("outside_known") > 0)["outside_source"])
    records = "sums of the records' own counts, which cover only papers in this collection"
    if sources == {"roster"}:
        yield "A person's outside citations are those in the roster's column."
    elif sources == {"records"}:
        yield f"A person's outside citations are {records}."
    elif sources:
        yield (
            f"Some rows' outside citations are from a roster's column and others are {records}. "
            "Do not compare the two kinds."
        )
    else:
        yield "Neither a roster nor the records give outside citations."


def _impact(papers: pl.DataFrame, basis: Basis) -> Iterator[str]:
    levels = papers.drop_nulls("ncs")["reference_level"]
    if levels.is_empty():
        yield "There are no citation counts from which to work out normalised impact."
        return
    yield (
        f"Normalised impact rests on {BASIS_WORDS[basis]}. It is relative to this collection, "
        "where about 1 and 10% are average; it is not a world average."
    )
    if levels.has_nulls():
        yield (
            f"{levels.null_count() / len(levels):.0%} of the papers are compared with all papers "
            f"of their year, since none of their clusters has {LEAST_REFERENCE_SET} in that year."
        )


def _small_groups(summary: pl.DataFrame) -> Iterator[str]:
    if count := summary.filter(pl.col("distinct_papers") < _FEW_PAPERS).height:
        yield (
            f"Groups with fewer than {_FEW_PAPERS} papers: {count:,} of {summary.height:,}. One "
            "paper can decide their impact, so read the intervals and not the order."
        )
