"""From a request to a finished comparison of groups."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from bibclust.analyses.authors import impact
from bibclust.analyses.authors.portfolios import Portfolios, record_author_count
from bibclust.analyses.clusters.contents import cited_memberships
from bibclust.analyses.groups import control, profiles
from bibclust.analyses.groups.addresses import by_address
from bibclust.analyses.groups.candidates import author_spellings, describe_candidates
from bibclust.analyses.groups.members import Members
from bibclust.analyses.groups.name_matching import VERDICTS, match_roster
from bibclust.analyses.groups.notes import notes
from bibclust.analyses.groups.people import people_table
from bibclust.analyses.groups.result import Comparison, Request
from bibclust.analyses.groups.settling import Settlement
from bibclust.analyses.groups.summary import summary_table, tests_table
from bibclust.analyses.records.description import describe
from bibclust.analyses.study import Needs, Study, stored_table
from bibclust.core.corpus import Corpus
from bibclust.core.schema import Schema, conform

_MATCHES: Schema = {"group": pl.String, "name": pl.String, **VERDICTS, "details": pl.String}
_SPELLINGS: Schema = {"group": pl.String, "spelling": pl.String, "papers": pl.UInt32}


def compare(
    study: Study,
    request: Request,
    settled: Sequence[Settlement],
    roster: pl.DataFrame | None,
    population: pl.DataFrame | None,
) -> Comparison:
    """Compare the groups of `roster` or, without one, the units that `request.by` names.

    Names are matched in the whole collection, and only papers within the scope are counted.
    """
    corpus, whole = study.corpus, study.whole.corpus
    limit = whole.authors.height if request.cited_works else record_author_count(whole)
    matched, spellings, unattributed = [], None, 0

    def members_of(rows: pl.DataFrame) -> Members:
        names = _spellings(study).filter(pl.col("author_id") < limit)
        matched.append(match_roster(rows, whole, names, settled))
        return Members.of(matched[-1], corpus)

    if request.by == "roster":
        assert roster is not None
        members = members_of(roster)
    else:
        addressed = by_address(corpus, request.by, request.top)
        members, spellings = addressed.members, addressed.spellings
        unattributed = addressed.unattributed
    size = control.default_size(members) if request.control_size is None else request.control_size
    size = size if members.groups else 0
    if population is None:
        sample = control.from_authors(corpus, members, request.cited_works, size, request.seed)
    else:
        sample = members_of(control.from_population(population, members, size, request.seed))
    matches = pl.concat([conform(rows, _MATCHES) for rows in [None, *matched]])
    comparison = Comparison(
        request,
        notes=(),
        **_measure(study, request, members, sample),
        **_account(whole, matches),
        spellings=conform(spellings, _SPELLINGS),
    )
    return replace(comparison, notes=notes(comparison, impact.impact_basis(corpus), unattributed))


@stored_table(Needs.PEOPLE)
def _spellings(study: Study) -> pl.DataFrame:
    return author_spellings(study.corpus)


def _measure(
    study: Study, request: Request, members: Members, sample: Members
) -> dict[str, pl.DataFrame]:
    corpus, indicators, everyone = study.corpus, impact.indicators(study), members + sample
    leaves = [study.tree.memberships]
    if request.cited_works:
        leaves.append(cited_memberships(study))
    items = pl.concat(part.filter(level=0).select("doc_id", "cluster_id") for part in leaves)
    people = people_table(everyone, corpus, indicators, items, request.cited_works)
    papers = everyone.papers.with_columns(number=everyone.numbers(everyone.papers))
    papers = papers.sort("number", "doc_id")
    shape = len(everyone.groups), corpus.record_count
    owned = Portfolios.of(papers["number"], papers["doc_id"], shape)
    papers = papers.drop("number").hstack(indicators.drop("doc_id", "year")[papers["doc_id"]])
    papers = describe(corpus, papers).drop("is_record", "times_cited").rename({"name": "title"})
    tested = everyone.groups if sample.groups else []
    return {
        "summary": summary_table(
            everyone.groups,
            control.control_name(members),
            people,
            papers,
            owned,
            indicators,
            request.seed,
        ),
        "tests": tests_table(
            tested,
            people,
            owned,
            indicators,
            authors_only=request.population is None,
            seed=request.seed,
        ),
        "people": people,
        "papers": papers,
        "profiles": profiles.profile(study, papers, study.tree.memberships, "cluster_id"),
        "trends": profiles.trends(papers),
        "flows": profiles.flows(members.groups, owned, corpus),
    }


def _account(corpus: Corpus, matches: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The name matches with the authors' names, and every author who was considered."""
    # The lists are dropped first, as a name with n candidates would otherwise repeat them n times.
    rows = matches.with_row_index("entry").with_columns(rivals=pl.col("candidates").list.len())
    facts = pl.exclude("author_ids", "candidates")
    considered = pl.concat(
        rows.select(facts, author_id=column, is_taken=column == "author_ids").explode("author_id")
        for column in ("author_ids", "candidates")
    )
    considered = considered.drop_nulls("author_id").sort("entry", maintain_order=True)
    considered = describe_candidates(corpus, considered)
    taken = considered.filter("is_taken").group_by("entry").agg(pl.col("author").str.join("; "))
    return {
        "matches": matches.with_row_index("entry")
        .join(taken, on="entry", how="left", maintain_order="left")
        .select("group", "name", "status", "author", "author_ids", "how", "details"),
        "candidates": considered.filter(pl.col("rivals") > 0).select(
            pl.exclude("entry", "how", "rivals", "details"), "details"
        ),
    }
