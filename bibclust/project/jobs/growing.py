"""Adding records to a study without rebuilding its tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from bibclust.analyses.authors import corrections
from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.decisions.log import carried_over
from bibclust.analyses.study import Study, terms
from bibclust.cluster.adding import Filing, file_records
from bibclust.core.arrays import in_background
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID
from bibclust.core.tree import ClusterTree
from bibclust.ingest.build import extend
from bibclust.progress import announce
from bibclust.project.jobs import building
from bibclust.text import grown_terms, record_terms


@dataclass(frozen=True)
class Addition:
    """What `add` did."""

    records_read: int
    new_records: int
    released: int
    """Absorbed items that gained a second citer, or a record of their own."""
    moves: pl.DataFrame
    """Each new record, and each old one whose finest cluster changed: `doc_id`, `key`, `title`,
    `is_new`, `from_cluster_id`, `to_cluster_id` and that cluster's `label`. Null is unplaced."""
    new_clusters: list[int]
    rebuilt: list[int]
    """The clusters whose subtrees were derived again."""


def add(
    before: Study, paths: Sequence[Path], overlap: bool, rebuild: bool
) -> tuple[Study, Addition]:
    batch = building.read_exports(paths)
    ingested = extend(before.corpus, before.snapshot.under(building.INGEST), batch)
    grown = ingested.corpus
    # The earlier id of each record that was there before. Two that have merged leave one.
    survivors = ingested.origins.head(grown.record_count).drop_nulls()
    tree = before.tree.renumbered(survivors)
    with in_background(partial(corrections.identified, before), grown) as people:
        filing = _filed(before, grown, tree, survivors, overlap=overlap, rebuild=rebuild)
        tree_tables = building.tree_tables(grown, filing.clustering)
        announce("Identifying authors")
    announce("Saving")
    after = before.changed(grown.tables() | tree_tables)
    after = corrections.with_people(building.with_ingested(after, ingested), people.result())
    after = carried_over(before, building.with_terms(after, filing.clustering))
    return after, Addition(
        records_read=batch.records.height,
        new_records=grown.record_count - survivors.len(),
        released=_released(before, after, survivors),
        moves=_moves(tree, after, survivors.len()),
        new_clusters=sorted({*after.tree.clusters["cluster_id"]} - {*tree.clusters["cluster_id"]}),
        rebuilt=filing.rebuilt,
    )


def _filed(
    before: Study, grown: Corpus, tree: ClusterTree, survivors: pl.Series, **manner: bool
) -> Filing:
    settings, words = before.settings, None
    if settings.method == "leiden" and settings.text:
        kept_ids = survivors.len() == before.corpus.record_count
        words = (
            grown_terms(terms(before), before.corpus, grown) if kept_ids else record_terms(grown)
        )
    absorbed = before.snapshot.table("absorbed")["doc_id"]
    were_absorbed = survivors.is_in(absorbed.implode()).arg_true().to_numpy()
    return file_records(grown, settings, words, tree, were_absorbed, **manner)


def _released(before: Study, after: Study, survivors: pl.Series) -> int:
    """Cited works are numbered anew, so releases are counted by the record that had them."""
    had, has = (study.snapshot.table("absorbed")["absorbed_by"] for study in (before, after))
    has = survivors.gather(has, null_on_oob=True).alias(had.name)
    counts = had.value_counts().join(has.value_counts(), on=had.name, how="left").fill_null(0)
    return int((counts["count"].cast(pl.Int64) - counts["count_right"]).clip(0).sum())


def _moves(earlier: ClusterTree, after: Study, earlier_records: int) -> pl.DataFrame:
    was = pl.Series(earlier.primary(0, after.corpus.record_count)).cast(ID, strict=False)
    now = hierarchy.primary_clusters(after, 0)
    labels = hierarchy.clusters(after).select("label", to_cluster_id="cluster_id")
    return (
        after.records.select("doc_id", "key", "title")
        .with_columns(
            is_new=pl.col("doc_id") >= earlier_records, from_cluster_id=was, to_cluster_id=now
        )
        .filter(pl.col("is_new") | was.ne_missing(now))
        .join(labels, on="to_cluster_id", how="left", maintain_order="left")
    )
