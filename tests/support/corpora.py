import polars as pl

from bibclust import Project
from bibclust.core.corpus import Corpus
from bibclust.ingest.authors.person_ids import with_person_ids
from bibclust.project.jobs import building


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


def project_of(corpus, tree_tables, folder=None):
    """A project that was made without files, with a tree that the test lays down."""
    study = building.empty().changed(
        with_person_ids(corpus).tables() | tree_tables,
        tree_id="given",
        records_clustered=corpus.record_count,
        parameters={"seed": 0, "text": True},
    )
    return Project.of(study, folder)
