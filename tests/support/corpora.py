import polars as pl

from bibclust.core.corpus import Corpus


def make_corpus(records, links=(), cited_works=0, titles=None, years=None, **tables):
    """Documents numbered from 0, `records` of them records, with (citing, cited) links."""
    count = records + cited_works
    documents = pl.DataFrame(
        {
            "doc_id": range(count),
            "key": [f"d{i}" for i in range(count)],
            "is_record": [i < records for i in range(count)],
            "title": [*(titles or [None] * records), *[None] * cited_works],
            "year": [*(years or [None] * records), *[None] * cited_works],
        }
    )
    citations = pl.DataFrame(sorted(set(links)), schema=["citing_id", "cited_id"], orient="row")
    return Corpus.of(documents=documents, citations=citations, **tables)


def bare_notes(corpus):
    """The notes of a project that was made without files."""
    notes = {"files": [], "account": None, "records_clustered": corpus.record_count}
    return notes | {"parameters": {"seed": 0, "text": True}}
