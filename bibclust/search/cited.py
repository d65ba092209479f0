"""Finding the documents that a pasted reference list names, as an import would."""

import polars as pl

from bibclust.arrays import Ints
from bibclust.corpus import Corpus
from bibclust.ingest.batch import Batch
from bibclust.ingest.build import extend
from bibclust.ingest.doi import clean_doi
from bibclust.schema import ID
from bibclust.search.lists import Reader
from bibclust.search.reference_lists import candidates
from bibclust.text import fold, words

_NAME_LETTERS = 5  # Web of Science cut old surnames short: "GRANOVET.MS"


def cited_documents(documents: Reader, text: str) -> Ints:
    """Import the list as a paper's references into a small corpus of what it could mean."""
    pasted = pl.DataFrame({"text": candidates(text)}, {"text": pl.String})
    possible = documents(lambda rows: rows.filter(_may_be_among(pasted)))
    records, works = possible.filter("is_record"), possible.filter(~pl.col("is_record"))
    # An import numbers cited works afresh, so each gets a citing paper by which to know it again.
    references = pl.concat(
        [
            works.select(text="key", grammar=pl.lit("id")).with_row_index("row", 1),
            pasted.with_columns(grammar=pl.lit("free"), row=pl.lit(0, ID)),
        ],
        how="diagonal",
    )
    papers = pl.select(row=pl.int_range(works.height + 1), source=pl.lit("table"))
    batch = Batch.of(
        records=papers.with_columns(key=pl.format("query {}", "row"), file=pl.lit("query")),
        references=references,
        cited_works=works.rename({"key": "text"}),
    )
    corpus = Corpus.of(documents=records.drop("doc_id").with_row_index("doc_id"))
    imported = extend(corpus, {}, batch).corpus
    row = imported.documents["key"].str.strip_prefix("query ").cast(ID, strict=False)
    links = imported.citations.select("cited_id", row=row[imported.citations["citing_id"]])
    cited = links.filter(row=0)["cited_id"]
    beside = links.filter(pl.col("row") > 0, pl.col("cited_id").is_in(cited.implode()))["row"]
    found = records["doc_id"][cited.filter(cited < records.height)], works["doc_id"][beside - 1]
    return pl.concat(found).to_numpy()


def _may_be_among(references: pl.DataFrame) -> pl.Expr:
    """A document's id is there, or about its year and how a word of its author's name begins."""
    text = pl.col("text")

    def found(parts: pl.Expr) -> pl.Series:
        return references.select(parts.drop_nulls().unique().implode()).to_series()

    years = text.str.extract_all(r"[12][0-9]{3}").explode().cast(pl.Int32)
    beginnings = words(fold(text)).explode().str.head(_NAME_LETTERS)
    is_named = words(fold(pl.col("first_author"))).list.eval(
        pl.element()
        .str.head(_NAME_LETTERS)
        .is_in(found(beginnings.filter(beginnings.str.len_bytes() > 1)))
    )
    is_near = pl.col("year").is_in(found(years.append(years - 1).append(years + 1)))
    return (
        pl.col("key").is_in(found(text))
        | pl.col("doi").is_in(found(clean_doi(text)))
        | (is_near & is_named.list.any())
    )
