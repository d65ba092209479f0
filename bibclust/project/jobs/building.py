"""Making a study: from files, or afresh from its own corpus."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from bibclust.analyses.decisions.log import carried_over
from bibclust.analyses.inputs import noting_inputs
from bibclust.analyses.labels import label_clusters
from bibclust.analyses.study import Study, keep_terms
from bibclust.cluster.methods import Clustering, cluster
from bibclust.cluster.settings import Settings
from bibclust.core.arrays import in_background
from bibclust.core.cache import Cache, Tables
from bibclust.core.corpus import Corpus
from bibclust.core.snapshot import Snapshot
from bibclust.ingest.absorption import host_table
from bibclust.ingest.authors import identify
from bibclust.ingest.authors.person_ids import with_person_ids
from bibclust.ingest.batch import Batch
from bibclust.ingest.build import Ingested, build
from bibclust.ingest.interning import intern
from bibclust.ingest.readers import read
from bibclust.progress import announce

INGEST = "ingest/"
"""Prefix of the tables that let later records be matched with the earlier ones."""

_SIDE_BY_SIDE = 200_000  # records; past this two jobs take turns, to keep the peak memory down


def run(paths: Sequence[Path], settings: Settings) -> Study:
    """Exports, to a corpus with its people, to a labelled tree."""
    ingested = build(read_exports(paths))
    announce("Identifying authors")
    with in_background(identify, ingested.corpus) as people:
        if ingested.corpus.record_count > _SIDE_BY_SIDE:
            people.result()
        clustering = cluster(ingested.corpus, settings)
        tree = tree_tables(ingested.corpus, clustering)
    study = with_ingested(empty().changed(people.result().tables()), ingested)
    return _with_new_tree(study, tree, clustering, settings)


def from_corpus(corpus: Corpus, settings: Settings) -> Study:
    return _clustered(empty().changed(with_person_ids(corpus).tables()), corpus, settings)


def recluster(study: Study, changes: Mapping[str, Any]) -> Study:
    settings = study.settings.changed(**changes)
    return carried_over(study, _clustered(study, study.corpus, settings))


def empty() -> Study:
    notes: dict[str, Any] = {"project_id": uuid.uuid4().hex, "files": [], "account": None}
    return Study(Snapshot({}, notes), Cache())


def read_exports(paths: Sequence[Path]) -> Batch:
    # Loading numba for the first kernel takes a second, which the reading hides.
    with in_background(intern, pl.Series([""])):
        return read(list(paths))


def with_ingested(study: Study, ingested: Ingested) -> Study:
    """With the import report, and what a later `add` needs."""
    study = study.changed(
        {INGEST + name: table for name, table in ingested.state.items()},
        files=[*study.snapshot.notes["files"], *map(asdict, ingested.files)],
        account=asdict(ingested.account),
    )
    return noting_inputs(study, (file.path for file in ingested.files if file.format))


def tree_tables(corpus: Corpus, clustering: Clustering) -> Tables:
    announce("Labelling clusters")
    return {
        "clusters": clustering.tree.clusters,
        "memberships": clustering.tree.memberships,
        "absorbed": host_table(clustering.hosts),
        "labels": label_clusters(corpus, clustering.tree),
    }


def with_terms(study: Study, clustering: Clustering) -> Study:
    if (terms := clustering.terms) is not None:
        keep_terms(study, lambda: terms)
    return study


def _clustered(study: Study, corpus: Corpus, settings: Settings) -> Study:
    clustering = cluster(corpus, settings)
    return _with_new_tree(study, tree_tables(corpus, clustering), clustering, settings)


def _with_new_tree(study: Study, tree: Tables, clustering: Clustering, settings: Settings) -> Study:
    announce("Saving")
    study = study.changed(
        {**tree, "companions": clustering.companions},
        tree_id=uuid.uuid4().hex,
        parameters=settings.keywords(),
        records_clustered=int(study.snapshot.table("documents")["is_record"].sum()),
    )
    return with_terms(study, clustering)
