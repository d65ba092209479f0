"""The user's corrections to people.

One says that `name` is the `same_as` someone else, or that on certain `records` it is a person of
its own, or both. People are given by name, identifier or key, and records by key or DOI. When it
first applies it is anchored to the authorships that it meant then, and means those from then on.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import polars as pl
from msgspec import Struct

from bibclust.core.corpus import Corpus
from bibclust.core.schema import Schema
from bibclust.errors import InputError
from bibclust.files import read_table
from bibclust.ingest.authors.anchors import Person, anchor_people, anchors_at
from bibclust.ingest.authors.mentions import AT, mentions_of

# "label" and "replace by" head a VOSviewer thesaurus.
_ALIASES = {"label": "name", "author": "name", "replace_by": "same_as", "record": "records"}

Reach = Literal["papers", "spelling", "person"]
"""What a correction moves: the anchored papers, those and any others so written, or a person."""


class Correction(Struct, frozen=True, omit_defaults=True):
    name: str
    same_as: str | None = None
    records: tuple[str, ...] = ()
    reach: Reach = "papers"
    moved: Person = ()
    """Empty until the correction has been anchored."""
    target: Person = ()
    """Empty if the papers go to a new person."""

    @property
    def row(self) -> tuple[str, str | None, tuple[str, ...] | None]:
        """As in a file of corrections."""
        return self.name, self.same_as, self.records or None


def corrections_table(
    corrections: Sequence[Correction], problems: Sequence[str | None]
) -> pl.DataFrame:
    """`number` (from 1), `name`, `same_as`, `records` and `problem`."""
    texts: Schema = {"name": pl.String, "same_as": pl.String, "records": pl.List(pl.String)}
    rows = pl.DataFrame([correction.row for correction in corrections], texts, orient="row")
    return rows.with_columns(pl.Series("problem", problems, pl.String)).with_row_index("number", 1)


def read_corrections(path: Path) -> list[Correction]:
    """The corrections in a text table or spreadsheet."""
    table = read_table(path, ["name"], ["same_as", "records"], _ALIASES)
    rows = table.rows
    is_incomplete = pl.col("name").is_null() | pl.all_horizontal(
        pl.col("same_as", "records").is_null()
    )
    if len(lines := rows.filter(is_incomplete)["line"]):
        raise InputError(
            f"{table.place(lines[0])}: a correction needs a name, and either same_as (to merge) "
            "or records (to split)."
        )
    # The ";" inside a DOI such as 10.1002/(SICI)…3.0.CO;2-X separates nothing.
    records = pl.col("records").str.extract_all(r"(?i)[^;\s](?:\.CO;2|[^;\n])*")
    rows = rows.select("name", "same_as", records.list.eval(pl.element().str.strip_chars()))
    return [Correction(name, same_as, tuple(keys or ())) for name, same_as, keys in rows.rows()]


def merging(corpus: Corpus, author_ids: Sequence[int]) -> list[Correction]:
    """The corrections that make some authors one person."""
    chosen = list(dict.fromkeys(author_ids))
    if len(chosen) < 2:
        raise InputError("Choose at least two different authors to merge.")
    target, *people = anchor_people(corpus, chosen)
    mentions, keys = mentions_of(corpus), corpus.authors["key"]
    theirs = mentions.with_row_index("row").filter(pl.col("person").is_in(chosen))
    if theirs["doc_id"].n_unique() == theirs.filter(person=chosen[0]).height:
        raise InputError("These authors are on the same papers, so they are not one person.")

    def joining(author_id: int, moved: Person) -> Correction:
        own = theirs.filter(person=author_id)
        reach: Reach = "person"
        # Someone who was split off is just those papers, and never the person they came from.
        if own["is_reassigned"].all():
            (moved,), reach = anchors_at(corpus, mentions, [own["row"].to_numpy()]), "papers"
        return Correction(keys[author_id], keys[chosen[0]], (), reach, moved, target)

    return list(map(joining, chosen[1:], people))


def splitting(corpus: Corpus, author_id: int, doc_ids: Sequence[int]) -> list[Correction]:
    """The corrections that give some of an author's records to a new person, one a spelling."""
    anchor_people(corpus, [author_id])  # refuses an unknown one
    mentions = mentions_of(corpus)
    bylines = corpus.authorships.with_row_index("row").filter(author_id=author_id)
    chosen = bylines.filter(pl.col("doc_id").cast(pl.Int64).is_in(list(doc_ids)))
    if not 0 < chosen.height == len(set(doc_ids)) < bylines.height:
        raise InputError("Choose some of this author's papers to split off, but not all.")
    spellings = chosen.partition_by("name")
    founder, *others = anchors_at(corpus, mentions, [part["row"].to_numpy() for part in spellings])

    def joining(moved: Person, target: Person) -> Correction:
        same_as = f"{target[0].name}{AT}{target[0].record}" if target else None
        records = tuple(anchor.record for anchor in moved)
        return Correction(moved[0].name, same_as, records, moved=moved, target=target)

    return [joining(founder, ()), *(joining(moved, founder) for moved in others)]
