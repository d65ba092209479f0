"""Batches of invented records, written one dict a record."""

import polars as pl

from bibclust.ingest.batch import SCHEMAS, Batch

_GRAMMARS = {"wos": "wos", "scopus": "scopus", "openalex": "id"}


def make_batch(*records, source="wos", file=None, links=(), cited_works=()):
    """`authors` (a name, or a name and ids), `references` and the other tables are lists."""
    tables = {name: [] for name in SCHEMAS}
    for row, record in enumerate(records):
        fields = {"row": row, "source": source, "file": file or f"{source}.txt", **record}
        for position, author in enumerate(fields.pop("authors", ()), 1):
            name, *ids = [author] if isinstance(author, str) else author
            tables["authors"].append({"row": row, "position": position, "name": name, "ids": ids})
        for text in fields.pop("references", ()):
            grammar = _GRAMMARS.get(source, "free")
            tables["references"].append({"row": row, "grammar": grammar, "text": text})
        for name in ("affiliations", "keywords", "categories", "identifiers"):
            tables[name] += [{"row": row, **item} for item in fields.pop(name, ())]
        tables["records"].append(fields)
    tables["links"] = [{"citing": citing, "cited": cited} for citing, cited in links]
    tables["cited_works"] = list(cited_works)
    return Batch.of(**{n: pl.DataFrame(rows, schema=SCHEMAS[n]) for n, rows in tables.items()})


def links_by_key(corpus):
    keys = corpus.documents["key"]
    return {(keys[citing], keys[cited]) for citing, cited in corpus.citations.rows()}


def check_invariants(ingested):
    corpus, account = ingested.corpus, ingested.account
    documents, citations, count = corpus.documents, corpus.citations, corpus.record_count
    assert documents["doc_id"].to_list() == list(range(documents.height))
    assert documents["is_record"].to_list() == [i < count for i in range(documents.height)]
    assert documents["key"].drop_nulls().n_unique() == documents.height
    assert citations.rows() == sorted(set(citations.rows()))
    assert all(citing < count and citing != cited for citing, cited in citations.rows())
    assert set(citations["cited_id"]) - set(range(count)) == set(range(count, documents.height))
    assert account.records_read - account.records_merged + account.records_from_links == count
    assert corpus.duplicates.filter(status="merged").height == account.records_merged
    assert corpus.duplicates["reason"].null_count() == 0
    assert account.repeated >= 0
    assert account.references_read == (
        citations.height + account.repeated + account.self_references + account.unusable
    )
