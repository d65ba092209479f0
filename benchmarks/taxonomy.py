"""How well and how quickly clusters are placed on taxonomies.

With --million, only the time for a million synthetic documents.
"""

import sys
from importlib.util import find_spec

import numpy as np
import polars as pl

import bibclust
from benchmarks.collections import scratch_copy
from benchmarks.harness import print_table, real_data, timed, work_folder
from benchmarks.labelled import labelled
from bibclust.core.corpus import Corpus
from bibclust.project import Project

GIVEN = 0.2
FINE_SIZES = "12,200"
TAXONOMIES = {
    "ACM CCS": "acm-ccs2012/acm_ccs2012-1626988337597.xml",
    "MSC": "msc2020/MSC_2020.csv",
    "OpenAlex": "openalex/OpenAlex_topic_mapping_table.xlsx",
}
PAIRS = [
    ("archaeology", "ACM CCS", "wrong"),
    ("archaeology", "MSC", "wrong"),
    ("archaeology", "computing-1976", "wrong"),
    ("archaeology", "OpenAlex", "right"),
    ("archaeology", None, "right"),
    ("vis", "ACM CCS", "right"),
    ("vis", "science-studies", "wrong"),
    ("cacm", "computing-1976", "right"),
    ("demo", "science-studies", "right"),
    ("demo", "MSC", "wrong"),
]


def cora_taxonomy():
    """A plain table of the topic tree's names, and each label's `node_id` and `area_id`."""
    text = (real_data() / "corpora/cora-hierarchical/CoraHierarchyTree.txt").read_text()
    lines = [line.split() for line in text.splitlines()]
    paths = [
        (line[0].strip("/").split("/"), line[1]) for line in lines if line[1:] and line[0] != "/"
    ]
    rows = [("/".join(path), "/".join(path[:-1]), path[-1].replace("_", " ")) for path, _ in paths]
    file = work_folder() / "cora topics.csv"
    pl.DataFrame(rows, ["id", "parent_id", "label"], orient="row").write_csv(file)
    topics = [(label, "/".join(path), path[0]) for path, label in paths]
    return file, pl.DataFrame(topics, ["label", "node_id", "area_id"], orient="row")


def rates(clusters, guesses, truth):
    """The shares of `truth` whose cluster's guess has the right leaf and the right area."""
    judged = truth.join(clusters, on="doc_id", how="left").join(
        guesses, on="cluster_id", how="left", suffix="_guess"
    )
    right = (
        pl.col(name).eq_missing(pl.col(f"{name}_guess")).mean() for name in ("node_id", "area_id")
    )
    return judged.select(right).row(0) if judged.height else None


def cell(shares):
    return shares and "{:.1%} / {:.1%}".format(*shares)


def vote(clusters, labels):
    """Each cluster's commonest label."""
    counts = labels.join(clusters, on="doc_id").group_by("cluster_id", "node_id", "area_id").len()
    return counts.sort("len", "node_id", descending=True).unique("cluster_id", keep="first")


def leaves(project):
    return project.memberships.filter("is_primary", level=0).select("doc_id", "cluster_id")


def judge(project, file, truth, **options):
    """The rates for all papers, those in placed clusters and the others; and the share placed."""
    mapping, clusters = project.map(file, **options), leaves(project)
    best = mapping.table.filter(rank=1).join(mapping.concepts, on="node_id")
    placed = clusters.join(best.filter(status="placed"), on="cluster_id")
    inside, outside = (truth.join(placed, on="doc_id", how=how) for how in ("semi", "anti"))
    parts = [rates(clusters, best, part) for part in (truth, inside, outside)]
    return *parts, inside.height / truth.height


def cora_truth():
    """The topics' file, each labelled paper's topic, and that split into given and the rest."""
    file, topics = cora_taxonomy()
    labels = labelled("Cora hierarchical").judges["subjects"]
    truth = labels.join(topics, on="label", maintain_order="left")
    is_given = np.random.default_rng(0).random(truth.height) < GIVEN
    return file, truth, truth.filter(is_given), truth.filter(~is_given)


def cora_project(given=None, **settings):
    """Hierarchical Cora, whose records carry the `given` topics as codes."""
    tables = labelled("Cora hierarchical").corpus.tables()
    if given is not None:
        tables["categories"] = given.select("doc_id", scheme=pl.lit("categories"), code="node_id")
    return Project.from_corpus(Corpus.of(**tables), **settings)


def accuracy(**settings):
    file, truth, given, rest = cora_truth()
    bare, coded = cora_project(**settings), cora_project(given, **settings)

    def mapped(*arguments, **options):
        *parts, placed = judge(*arguments, **options)
        return *map(cell, parts), f"{placed:.0%}"

    def voted(project, voters, judged):
        return cell(rates(leaves(project), vote(leaves(project), voters), judged)), *[None] * 3

    rows = [["Names alone", *mapped(bare, file, truth)]]
    if find_spec("onnxruntime"):
        rows.append(["Names, semantic", *mapped(bare, file, truth, semantic=True)])
    rows += [
        ["20% of labels given", *mapped(coded, file, rest)],
        ["A plain vote of those 20%", *voted(coded, given, rest)],
        ["Best possible", *voted(bare, truth, truth)],
    ]
    return [[settings.get("sizes", "default"), *row] for row in rows]


def timed_mapping(name, taxonomy):
    """The seconds to open a project, map it and store the result, and the mapping's summary."""
    if taxonomy in TAXONOMIES:
        taxonomy = real_data() / "taxonomies" / TAXONOMIES[taxonomy]
    with scratch_copy(name) as folder:
        seconds, mapping = timed(lambda: bibclust.load(folder).map(taxonomy))
        return round(seconds, 2), mapping.summary()


def fields(pairs):
    rows = []
    for name, taxonomy, field in pairs:
        seconds, summary = timed_mapping(name, taxonomy)
        counts = np.array([summary[status] for status in ("placed", "straddling", "unplaced")])
        shares = [f"{share:.0%}" for share in counts / counts.sum()]
        rows.append([name, taxonomy or f"chosen: {summary['name']}", field, *shares, seconds])
    header = ["Collection", "Taxonomy", "Field", "Placed", "Straddling", "Unplaced", "Seconds"]
    print_table("Finest clusters on taxonomies of the right and the wrong field", header, rows)


if __name__ == "__main__":
    if "--million" in sys.argv:
        fields([("million", None, None), ("million", "OpenAlex", None)])
    else:
        header = ["Sizes", "Evidence", "All papers", "In placed clusters", "In the others"]
        rows = [*accuracy(), *accuracy(sizes=FINE_SIZES)]
        print_table("Hierarchical Cora: right leaf / right area", [*header, "Papers placed"], rows)
        fields(PAIRS)
