"""What the files stated, kept with a corpus so that later files can be weighed together with it."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeAlias

import polars as pl

from bibclust.core import corpus as corpora
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID, conform
from bibclust.ingest.batch import GRAMMARS, SCHEMAS, Batch, FileReport, named_apart
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.records.versions import fingerprints
from bibclust.ingest.references.mentions import CitedTexts

State: TypeAlias = Mapping[str, pl.DataFrame]
"""A batch's tables, with `versions` for its records and each reference as a row of `texts`."""

EARLIER_RECORD = "earlier record"
"""The scheme of the ids by which a citation whose wording was not kept names its record."""

_FILES = {"name": pl.String, "path": pl.Binary}  # a path need not be valid Unicode
_DROPPED = {"fate": pl.String, "count": pl.Int64}


def packed(batch: Batch, texts: CitedTexts, dropped: Mapping[str, int]) -> dict[str, pl.DataFrame]:
    """The state for a batch whose records have a `doc_id`.

    `dropped` counts, by their fate, references that were read but that the batch no longer has.
    """
    files = [(file.name, file.path and os.fsencode(file.path)) for file in batch.files]
    return {name: getattr(batch, name) for name in SCHEMAS if name != "records"} | {
        "versions": batch.records,
        "texts": texts.distinct.to_frame("text"),
        "references": batch.references.with_columns(text=texts.references),
        "links": pl.DataFrame({"citing": texts.link_starts, "cited": texts.link_ends}),
        "files": pl.DataFrame(files, _FILES, orient="row"),
        "dropped": pl.DataFrame(list(dropped.items()), _DROPPED, orient="row"),
    }


def unpacked(state: State) -> Batch:
    texts = state["texts"]["text"].rechunk()
    tables = {name: state[name] for name in SCHEMAS if name != "records"} | {
        "records": state["versions"],
        "references": state["references"].with_columns(texts.gather(state["references"]["text"])),
        "links": pl.DataFrame({end.name: texts.gather(end) for end in state["links"]}),
    }
    files = [
        FileReport(name, None, path=path and os.fsdecode(path))
        for name, path in state["files"].iter_rows()
    ]
    return Batch.of(files, **tables)


def new_files(batch: Batch, earlier: Batch) -> Batch:
    """The batch without the files that were added before, and the others under unused names."""
    known, arriving = _identities(earlier), _identities(batch)
    edge_lists = {file.name for file in batch.files if file.format and not file.records}
    repeats = set(known.values())
    seen = [name for name, file in arriving.items() if file in repeats and name not in edge_lists]
    files = [file for file in batch.files if file.name not in seen]
    renamed = named_apart(files, known)
    names = {old.name: new.name for old, new in zip(files, renamed, strict=True)}
    records = batch.records.with_columns(pl.col("file").replace(names))
    is_new = ~batch.records["file"].is_in(seen).fill_null(False)
    return replace(batch, records=records, files=tuple(renamed)).filter(is_new)


def _identities(batch: Batch) -> dict[str, tuple[str, int]]:
    """By its name, where each file lay and a hash of its records."""
    hashes = batch.records.select("file", hash=fingerprints(batch)).group_by("file").sum()
    contents = dict(hashes.drop_nulls().iter_rows())
    places = {name: name for name in contents} | {f.name: f.path or f.name for f in batch.files}
    return {name: (place, contents.get(name, 0)) for name, place in places.items()}


def state_of(corpus: Corpus) -> dict[str, pl.DataFrame]:
    """The state that a corpus would have if a file had stated each of its records once."""
    sources = corpus.outside_citations.sort("count", "source").unique("doc_id", keep="last")
    versions = corpus.records.join(sources, on="doc_id", how="left", maintain_order="left")
    return _restated(corpus, versions, [], {})


def from_format_1(
    corpus: Corpus, state: State, file_names: list[str]
) -> tuple[dict[str, pl.DataFrame], dict[str, pl.DataFrame]]:
    """The state of a project in format 1 as it is kept now, and the tables that its corpus lacks.

    `state` is empty if the project was made from a corpus, and then stays so.
    """
    added = {name: conform(None, corpora.SCHEMAS[name]) for name in ("duplicates", "former_keys")}
    if not state:
        return {}, added
    versions = state["versions"].with_columns(clean_doi(pl.col("doi")))
    merged = versions.filter(~pl.col("doc_id").is_first_distinct()).select(
        "doc_id",
        other_key=pl.coalesce("key", "doi"),
        status=pl.lit("merged"),
        reason=pl.lit("merged before reasons were kept"),
        other_title="title",
        other_file="file",
    )
    listed = merged.join(corpus.records, on="doc_id").sort("doc_id", "other_key")
    added["duplicates"] = conform(listed, corpora.SCHEMAS["duplicates"])
    dropped = state["totals"].drop("references_read").row(0, named=True)
    return _restated(corpus, versions, file_names, dropped), added


def _restated(
    corpus: Corpus, versions: pl.DataFrame, file_names: list[str], dropped: Mapping[str, int]
) -> dict[str, pl.DataFrame]:
    """A state in which the first of a record's `versions` says all that the corpus has on it."""
    versions = versions.with_columns(row=pl.int_range(pl.len(), dtype=ID))
    is_first = pl.col("doc_id").is_first_distinct()
    firsts = versions.filter(is_first).select("doc_id", "row")

    def by_row(table: pl.DataFrame) -> pl.DataFrame:
        return table.join(firsts, on="doc_id", maintain_order="left")

    earlier_id = pl.format("{} {}", pl.lit(EARLIER_RECORD), "doc_id")
    has_version = pl.col("doc_id").is_in(firsts["doc_id"].implode())
    documents = corpus.documents.with_columns(
        text=pl.when(has_version).then(earlier_id).otherwise(pl.coalesce("reference", "key")),
        grammar=pl.when(pl.col("reference").is_null()).then(pl.lit("id")).otherwise(pl.lit("free")),
    )
    citing, cited = corpus.citations
    references = documents.select("text", pl.col("grammar").cast(GRAMMARS))[cited]
    references = references.with_columns(doc_id=citing)
    own_ids = pl.concat(versions.select("doc_id", value=name) for name in ("key", "doi"))
    identifiers = [
        by_row(corpus.identifiers.join(own_ids, on=["doc_id", "value"], how="anti")),
        firsts.with_columns(scheme=pl.lit(EARLIER_RECORD), value=earlier_id),
    ]
    later_authors = versions.filter(~is_first).select(
        "row", position=1, name="first_author", ids=[]
    )
    authors = [by_row(corpus.authorships), later_authors.drop_nulls("name")]
    batch = Batch.of(
        [FileReport(name, None) for name in file_names],
        records=versions.join(by_row(corpus.abstracts), "row", "left", maintain_order="left"),
        authors=pl.concat(conform(part, SCHEMAS["authors"]) for part in authors),
        references=by_row(references),
        links=references.filter(~has_version).select(
            citing=pl.lit(documents["key"]).gather("doc_id"), cited="text"
        ),
        cited_works=documents.slice(corpus.record_count),
        identifiers=pl.concat(identifiers, how="diagonal"),
        **{name: by_row(corpus.table(name)) for name in ("affiliations", "keywords", "categories")},
    )
    numbered = replace(batch, records=batch.records.with_columns(versions["doc_id"]))
    return packed(numbered, CitedTexts.of(batch), dropped)
