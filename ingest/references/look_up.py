"""Finding the documents that a pasted list of references names, without changing the corpus."""

import polars as pl

from bibclust.corpus import Corpus
from bibclust.ingest import keys, match_keys
from bibclust.ingest.batch import GRAMMARS
from bibclust.ingest.records import versions
from bibclust.ingest.references import descriptions
from bibclust.ingest.references.grammars import PARTS, parse
from bibclust.ingest.references.matching import match
from bibclust.schema import ID, conform


def look_up(corpus: Corpus, texts: pl.Series) -> pl.Series:
    """The `doc_id` that each id, DOI or reference in any style names; null if there is none."""
    documents = corpus.documents
    variants = (
        texts.cast(pl.String)
        .fill_null("")
        .str.strip_chars()
        .to_frame("text")
        .with_columns(grammar=pl.lit("free", GRAMMARS), count=1, is_new=True)
        .with_row_index("doc_id", documents.height)
    )
    parsed = parse(variants, conform(None, PARTS), corpus.records["doi"].drop_nulls())
    described = descriptions.of_references(parsed)
    candidates = conform(documents.filter(_may_be_among(described)), versions.SCHEMA)
    citable = descriptions.of_records(candidates.with_columns(is_new=False)).with_columns(
        is_record=pl.col("work") < corpus.record_count
    )
    works = pl.Series(
        match(pl.concat([described, citable]), corpus.record_count)[: texts.len()], dtype=ID
    )
    names = [
        keys.aliases(
            documents.filter(pl.col("key").is_in(variants["text"].implode())), corpus.identifiers
        ),
        documents.select("doc_id", text="reference").join(variants, on="text", how="semi"),
    ]
    named = pl.concat(names).unique("text", keep="first")
    found = variants.select("text").join(named, on="text", how="left", maintain_order="left")
    matched = pl.when(works < documents.height).then(works)
    return found.select(pl.col("doc_id").fill_null(matched)).to_series()


def _may_be_among(described: pl.DataFrame) -> pl.Expr:
    """A quick sieve for cited works, which are many and slow to describe."""
    author = match_keys.plain_words(pl.col("first_author"))
    return (
        pl.col("is_record")
        | pl.col("doi").is_in(described["doi"].drop_nulls().implode())
        | author.str.replace_all(" ", "", literal=True).str.contains_any(
            described["name"].drop_nulls().unique().to_list()
        )
        | author.is_null() & pl.col("year").is_in(described["year"].drop_nulls().implode())
    )
