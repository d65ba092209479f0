"""Who is in each group, and which papers are the group's."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID, Schema, conform

PEOPLE: Schema = {
    "group": pl.String,
    "name": pl.String,
    "status": pl.String,
    "author_ids": pl.List(ID),  # several if the collection has one person under several names
    "outside_citations": pl.Int64,
    "outside_source": pl.String,
}
PAPERS: Schema = {"group": pl.String, "doc_id": ID, "fraction": pl.Float64}


@dataclass(frozen=True)
class Members:
    groups: list[str]
    people: pl.DataFrame
    """A row for each person in each group."""
    papers: pl.DataFrame
    """Each group's distinct records, and the `fraction` of the byline that is the group's."""

    @classmethod
    def of(cls, people: pl.DataFrame, corpus: Corpus) -> Self:
        """Groups whose papers are all those of their people. A person counts once in a group."""
        has_counts = "outside_citations" in people and people["outside_citations"].count() > 0
        source = pl.lit("roster" if has_counts else "records")
        people = conform(people.with_columns(outside_source=source), PEOPLE)
        is_new = pl.struct("group", "author_ids").is_first_distinct()
        people = people.filter(is_new | (pl.col("status") != "matched"))
        authors = people.select("group", author_id="author_ids").explode("author_id").unique()
        bylines = corpus.authorships.select("doc_id", "author_id")
        own = bylines.join(authors, on="author_id").group_by("group", "doc_id").agg(own=pl.len())
        lengths = bylines.join(own, on="doc_id", how="semi").group_by("doc_id").len()
        papers = own.join(lengths, on="doc_id").with_columns(fraction=pl.col("own") / pl.col("len"))
        groups = people["group"].unique(maintain_order=True).to_list()
        return cls(groups, people, conform(papers, PAPERS))

    def __add__(self, other: "Members") -> "Members":
        return Members(
            self.groups + other.groups,
            pl.concat([self.people, other.people]),
            pl.concat([self.papers, other.papers]),
        )

    def numbers(self, rows: pl.DataFrame) -> pl.Series:
        """The place in `groups` of each row's `group`."""
        return rows["group"].cast(pl.Enum(self.groups)).to_physical()


def authors_as_people(corpus: Corpus, rows: pl.DataFrame) -> pl.DataFrame:
    """Rows of `group` and `author_id`, as people."""
    people = rows.with_columns(
        name=corpus.authors["name"].gather(rows["author_id"]),
        status=pl.lit("matched"),
        author_ids=pl.concat_list("author_id"),
        outside_source=pl.lit("records"),
    )
    return conform(people, PEOPLE)
