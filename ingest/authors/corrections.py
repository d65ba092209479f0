"""The user's corrections to people, in terms that outlast `add` and a rebuild.

A row says that `name` is the `same_as` someone else, or that on certain `records` it is a person
of its own, or both. People are given by name, identifier or key, and records by key or DOI.
"""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from bibclust.core.corpus import Corpus
from bibclust.core.schema import Schema, conform
from bibclust.errors import InputError
from bibclust.files import read_table
from bibclust.ingest.authors.mentions import AT

SCHEMA: Schema = {"name": pl.String, "same_as": pl.String, "records": pl.List(pl.String)}

# "label" and "replace by" head a VOSviewer thesaurus.
_ALIASES = {"label": "name", "author": "name", "replace_by": "same_as", "record": "records"}


def read_corrections(path: Path) -> pl.DataFrame:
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
    return conform(rows.with_columns(records.list.eval(pl.element().str.strip_chars())), SCHEMA)


def merging(corpus: Corpus, author_ids: Sequence[int]) -> pl.DataFrame:
    """The rows that make some authors one person."""
    keys = [_key(corpus, author_id) for author_id in dict.fromkeys(author_ids)]
    if len(keys) < 2:
        raise InputError("Choose at least two different authors to merge.")
    return pl.DataFrame([(key, keys[0], None) for key in keys[1:]], SCHEMA, orient="row")


def splitting(corpus: Corpus, author_id: int, doc_ids: Sequence[int]) -> pl.DataFrame:
    """The rows that give some of an author's records to a new person."""
    _key(corpus, author_id)
    bylines = corpus.authorships.filter(author_id=author_id)
    chosen = bylines.filter(pl.col("doc_id").cast(pl.Int64).is_in(list(doc_ids)))
    if not 0 < chosen.height == len(set(doc_ids)) < bylines.height:
        raise InputError("Choose some of this author's papers to split off, but not all.")
    keys = corpus.documents["key"].gather(chosen["doc_id"])
    rows = chosen.with_columns(records=keys).group_by("name", maintain_order=True).agg("records")
    # The first spelling founds the new person, and any others join it.
    founder = f"{chosen['name'][0]}{AT}{keys[0]}"
    same_as = pl.when(pl.int_range(pl.len()) > 0).then(pl.lit(founder))
    return conform(rows.with_columns(same_as=same_as), SCHEMA)


def _key(corpus: Corpus, author_id: int) -> str:
    if not 0 <= author_id < corpus.authors.height:
        raise InputError(f"There is no author {author_id}. `bibclust export` lists the authors.")
    return str(corpus.authors["key"][author_id])
