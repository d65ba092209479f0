"""Salton and Bergmark's study of 1976, repeated on the Communications of the ACM, 1958–79."""

import networkx as nx
import polars as pl

import bibclust
from benchmarks.harness import print_table
from benchmarks.labelled import inputs
from bibclust.ingest.absorption import find_hosts, host_table

SMALLEST, LARGEST = 10, 60
PAPERS_TOPICS = {
    "knapsack problems": "knapsack",
    "switching functions": "(switching|boolean|truth) (function|circuit)",
}


def counts(project):
    links, absorbed = project.citations, host_table(find_hosts(project.corpus)).height
    sources, references = links["citing_id"].n_unique(), links["cited_id"].n_unique()
    items = pl.concat([links["citing_id"], links["cited_id"]]).n_unique()
    crumbs = [
        len(part)
        for part in nx.connected_components(nx.Graph(links.rows()))
        if len(part) < SMALLEST
    ]
    sizes = project.clusters.filter(level=0)["size"]
    in_range = sizes.filter(sizes.is_between(SMALLEST, LARGEST))
    return [
        ["Source items (with references)", 334, sources],
        ["Distinct references", 3232, references],
        ["Links", 3893, links.height],
        ["Items before absorption", 3520, items],
        ["Absorbed into their one citer", None, absorbed],
        ["Items after absorption", None, items - absorbed],
        ["Levels", 3, project.tree.depth],
        [f"Lowest-level clusters of {SMALLEST} to {LARGEST} items", 60, len(in_range)],
        ["Items in them", None, in_range.sum()],
        ["Smaller clusters", None, (sizes < SMALLEST).sum()],
        [f"Groups of under {SMALLEST} items with no link to the rest", None, len(crumbs)],
        ["Larger clusters", None, (sizes > LARGEST).sum()],
    ]


def clusters(project):
    authors = project.author_clusters()
    chosen = project.clusters.filter(pl.col("size").is_between(SMALLEST, LARGEST), level=0)
    for cluster_id, size, label in chosen.select("cluster_id", "size", "label").iter_rows():
        own = authors.filter(cluster_id=cluster_id).select("name", "items").rows()
        names = [f"{name} ({items})" for name, items in own[:3]]
        more = [f"{len(own) - 3} more"] if len(own) > 3 else []
        yield [cluster_id, size, label, "; ".join(names + more)]


def whereabouts(project, topic, pattern):
    """The papers with a topic's words in their title, and the cluster that holds most of them."""
    titled = project.corpus.records.filter(pl.col("title").str.contains(f"(?i){pattern}"))
    placed = project.memberships.filter(level=0).join(titled, on="doc_id", how="semi")
    homes = placed.group_by("cluster_id").len().join(project.clusters, on="cluster_id")
    best = homes.sort("len", "cluster_id", descending=[True, False]).head(1)
    home = best.select("len", "label").row(0) if best.height else (0, None)
    return [topic, titled.height, placed.height, *home]


def areas(project):
    """Each area of the encyclopedia, with its lowest-level clusters and its empty subtopics."""
    mapping = project.map("computing-1976")
    empty = mapping.empty_areas().filter(depth=1)
    for area in mapping.coverage().filter(depth=0).iter_rows(named=True):
        lacking = "; ".join(empty.filter(area_id=area["node_id"])["label"]) or None
        yield [area["label"], area["clusters"], area["straddlers"], area["records"], lacking]


def main():
    project = bibclust.run(
        inputs("CACM"), method="single-pass", text=False, threshold=0.01, leaf_size=30, branching=10
    )
    print_table("The collection", ["", "1976", "CACM"], counts(project))
    header = ["Topic", "Titles", "Of them linked", "Most in one cluster", "That cluster"]
    rows = [whereabouts(project, *topic) for topic in PAPERS_TOPICS.items()]
    print_table("The paper's two examples", header, rows)
    header = ["Area", "Clusters", "Straddlers", "Items placed", "Empty subtopics"]
    print_table("The encyclopedia's areas", header, areas(project))
    header = ["Cluster", "Items", "Label", "Authors of two or more items"]
    print_table("Lowest-level clusters", header, clusters(project))


if __name__ == "__main__":
    main()
