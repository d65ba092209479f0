"""Finding the documents that a pasted list of references names, without changing the corpus."""

import polars as pl

from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID, conform
from bibclust.ingest import keys, match_keys
from bibclust.ingest.batch import GRAMMARS
from bibclust.ingest.records import versions
from bibclust.ingest.references import descriptions
from bibclust.ingest.references.grammars import PARTS, parse
from bibclust.ingest.references.matching import match


def look_up(corpus: Corpus, texts: pl.Series) -> pl.Series:
    """The `doc_id` that each id, DOI or reference in any style names; null if there is none."""
    documents = corpus.documents
    asked = texts.cast(pl.String).fill_null("").str.strip_chars().to_frame("text")
    is_asked = pl.col("text").is_in(asked["text"].implode())
    names = [
        keys.aliases(
            documents.filter(pl.col("key").is_in(asked["text"].implode())), corpus.identifiers
        ),
        documents.select("doc_id", text="reference"),
    ]
    named = pl.concat(names).filter(is_asked).unique("text", keep="first")
    found = asked.join(named, on="text", how="left", maintain_order="left")
    return found["doc_id"].fill_null(_matched(corpus, asked))


def _matched(corpus: Corpus, asked: pl.DataFrame) -> pl.Series:
    def described(variants: pl.DataFrame, stated: pl.DataFrame) -> pl.DataFrame:
        table = variants.with_columns(grammar=pl.lit("free", GRAMMARS), count=1)
        return descriptions.of_references(parse(table, stated, corpus.records["doi"].drop_nulls()))

    count = corpus.documents.height
    new = described(asked.with_row_index("doc_id", count), conform(None, PARTS))
    works = corpus.documents.slice(corpus.record_count).filter(_may_be_among(new))
    works = works.with_columns(text=pl.coalesce("reference", "key"))
    table = [
        new,
        described(works.select("doc_id", "text"), conform(works, PARTS)),
        descriptions.of_records(conform(corpus.records, versions.SCHEMA)),
    ]
    numbers = pl.Series(match(pl.concat(table), count)[: asked.height]).cast(ID, strict=False)
    return numbers.set(numbers >= count, None)


def _may_be_among(described: pl.DataFrame) -> pl.Expr:
    """A quick test for cited works, which are many and slow to describe."""
    wanted = described.select("doi", "year", name=descriptions.surname_start(pl.col("author")))
    doi, year, name = (column.drop_nulls().unique() for column in wanted)
    author = match_keys.name_words(pl.col("first_author")).str.replace_all(" ", "", literal=True)
    return (
        pl.col("doi").is_in(doi.implode())
        | author.str.contains_any(pl.lit(name).implode())
        | pl.col("first_author").is_null() & pl.col("year").is_in(year.implode())
    )
