"""The collection: records, the works they cite, and their authors."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Self

import numpy as np
import polars as pl
import scipy

from bibclust.core.arrays import Ints, Sparse
from bibclust.core.schema import ID, Schema, conform

SCHEMAS: dict[str, Schema] = {
    "documents": {
        "doc_id": ID,
        "key": pl.String,  # the source's own id; never null, unique
        "doi": pl.String,  # bare and lower case
        "title": pl.String,
        "year": pl.Int32,
        "is_record": pl.Boolean,  # false for a work that is only cited
        "first_author": pl.String,  # as written
        "venue": pl.String,
        "volume": pl.String,
        "issue": pl.String,
        "first_page": pl.String,
        "last_page": pl.String,
        "article_number": pl.String,
        "type": pl.String,
        "language": pl.String,
        "times_cited": pl.Int64,  # the highest count that a source gives
        "reference": pl.String,  # how a work without a record is most often cited
    },
    "abstracts": {"doc_id": ID, "abstract": pl.String},
    "citations": {"citing_id": ID, "cited_id": ID},
    "authors": {
        "author_id": ID,
        "name": pl.String,
        "orcid": pl.String,
        "key": pl.String,
        "person_id": pl.String,
    },
    "authorships": {
        "doc_id": ID,
        "position": pl.UInt32,
        "author_id": ID,
        "name": pl.String,
        "ids": pl.List(pl.String),  # "orcid:0000-…", "scopus:…", "openalex:A…", "rid:…"
        "is_reassigned": pl.Boolean,  # a correction took it from the person whom its ids name
    },
    "cited_authorships": {"doc_id": ID, "author_id": ID},
    "merged_people": {"person_id": pl.String, "doc_id": ID, "position": pl.UInt32},
    "affiliations": {
        "doc_id": ID,
        "position": pl.UInt32,  # null where the source does not say whose it is
        "affiliation": pl.String,  # as written
        "institution": pl.String,
        "institution_id": pl.String,
        "country": pl.String,  # ISO 3166 two-letter code
    },
    "keywords": {"doc_id": ID, "keyword": pl.String, "by_author": pl.Boolean},
    "categories": {
        "doc_id": ID,
        "scheme": pl.String,  # "openalex", "wos", "mesh", "cacm", "categories", …
        "code": pl.String,
        "path": pl.List(pl.String),  # labels from the broadest known level down to the code's own
        "weight": pl.Float32,
    },
    "identifiers": {"doc_id": ID, "scheme": pl.String, "value": pl.String},
    "outside_citations": {"doc_id": ID, "source": pl.String, "count": pl.Int64},
    "duplicates": {
        "doc_id": ID,
        "key": pl.String,
        "other_key": pl.String,  # of a version merged into the record, or of another record
        "status": pl.String,  # "merged", "suspected" or "kept apart"
        "reason": pl.String,
        "title": pl.String,
        "other_title": pl.String,
        "file": pl.String,
        "line": pl.UInt32,
        "other_file": pl.String,
        "other_line": pl.UInt32,
    },
    "former_keys": {"doc_id": ID, "key": pl.String},
}
PEOPLE_TABLES = "authors", "authorships", "cited_authorships", "merged_people"
"""Those that say who is who."""


def citation_table(citing: Ints, cited: Ints) -> pl.DataFrame:
    """Distinct links in order. Each is sorted as one number, with its citing end as high half."""
    halves = np.empty((len(citing), 2), "<u4")
    halves[:, 0], halves[:, 1] = cited, citing
    links = halves.view("<u8").ravel()
    links.sort()
    is_first = np.append(True, links[1:] != links[:-1])[: len(links)]
    return pl.DataFrame({"citing_id": halves[:, 1][is_first], "cited_id": halves[:, 0][is_first]})


class Corpus:
    """Long tables with dense integer ids, each fetched when it is first used.

    Row i of `documents` has `doc_id` i, and records come before the works that are only cited, so
    an array of length `record_count` can be indexed by `doc_id`. Likewise for `authors`.
    """

    def __init__(self, fetch: Callable[[str], pl.DataFrame]) -> None:
        self.table = fetch

    @classmethod
    def of(cls, **tables: pl.DataFrame) -> Self:
        """A corpus held in memory. Tables not given are empty, and columns not given are null."""
        if unknown := tables.keys() - SCHEMAS.keys():
            raise TypeError(f"not tables of a corpus: {sorted(unknown)}")
        held = {name: conform(tables.get(name), schema) for name, schema in SCHEMAS.items()}
        if not held["citations"]["citing_id"].is_sorted():
            held["citations"] = citation_table(*(end.to_numpy() for end in held["citations"]))
        return cls(held.__getitem__)

    def tables(self) -> dict[str, pl.DataFrame]:
        return {name: self.table(name) for name in SCHEMAS}

    def part(self, records: Ints) -> "Corpus":
        """Some records numbered from 0 in the order given, and all that they cite."""
        is_chosen, is_cited = np.zeros((2, self.documents.height), np.bool_)
        is_chosen[records] = True
        links = self.citations.filter(is_chosen[self.citations["citing_id"].to_numpy()])
        is_cited[links["cited_id"].to_numpy()] = True
        kept = np.concatenate([records, np.flatnonzero(is_cited & ~is_chosen)]).astype(np.int64)
        new_ids = np.zeros(self.documents.height, np.uint32)
        new_ids[kept] = np.arange(len(kept))

        def renumbered(table: pl.DataFrame) -> pl.DataFrame:
            return table.with_columns(doc_id=new_ids[table["doc_id"].to_numpy()])

        @cache
        def fetch(name: str) -> pl.DataFrame:
            if name == "documents":
                is_record = pl.col("doc_id") < len(records)
                return renumbered(self.documents[kept]).with_columns(is_record=is_record)
            if name == "citations":
                return citation_table(*(new_ids[end.to_numpy()] for end in links))
            if name == "authors":
                return self.authors
            table = self.table(name)
            return renumbered(table.filter(is_chosen[table["doc_id"].to_numpy()]))

        return Corpus(fetch)

    @property
    def documents(self) -> pl.DataFrame:
        return self.table("documents")

    @cached_property
    def record_count(self) -> int:
        return int(self.documents["is_record"].sum())

    @property
    def records(self) -> pl.DataFrame:
        return self.documents.head(self.record_count)

    @property
    def abstracts(self) -> pl.DataFrame:
        """One row for each record that has an abstract."""
        return self.table("abstracts")

    @property
    def citations(self) -> pl.DataFrame:
        """Distinct links in sorted order. Only records cite, and none cites itself."""
        return self.table("citations")

    @property
    def authors(self) -> pl.DataFrame:
        """People: the authors of records, then those known only from references.

        `key` names a person in terms that outlast a rebuild, for use in corrections.
        `person_id` stays with a person through `add` and corrections, and is nobody else's.
        """
        return self.table("authors")

    @property
    def authorships(self) -> pl.DataFrame:
        """Bylines of records, by `doc_id` and `position` (from 1), a person once per record."""
        return self.table("authorships")

    @property
    def cited_authorships(self) -> pl.DataFrame:
        """The first authors of works that are only cited."""
        return self.table("cited_authorships")

    @property
    def merged_people(self) -> pl.DataFrame:
        """The mentions that each `person_id` had when it met another in one person."""
        return self.table("merged_people")

    @property
    def affiliations(self) -> pl.DataFrame:
        return self.table("affiliations")

    @property
    def keywords(self) -> pl.DataFrame:
        return self.table("keywords")

    @property
    def categories(self) -> pl.DataFrame:
        return self.table("categories")

    @property
    def identifiers(self) -> pl.DataFrame:
        """Every id by which a source knows a record."""
        return self.table("identifiers")

    @property
    def outside_citations(self) -> pl.DataFrame:
        return self.table("outside_citations")

    @property
    def duplicates(self) -> pl.DataFrame:
        """Every merge, and the pairs of records that came close to one."""
        return self.table("duplicates")

    @property
    def former_keys(self) -> pl.DataFrame:
        """The keys that records had before further files were added."""
        return self.table("former_keys")

    @property
    def record_links(self) -> Sparse:
        """The columns of `citation_matrix` that are records."""
        matrix, count = self.citation_matrix, self.record_count
        return matrix if matrix.shape[1] == count else matrix[:, :count]

    @cached_property
    def citation_matrix(self) -> Sparse:
        """Records by documents, with a 1 where the row cites the column."""
        citing, cited = (end.to_numpy() for end in self.citations)
        starts = citing.searchsorted(np.arange(self.record_count + 1, dtype=np.uint32))
        arrays = np.ones(len(cited), np.float32), cited.astype(np.int32), starts.astype(np.int32)
        return scipy.sparse.csr_array(arrays, shape=(self.record_count, self.documents.height))
