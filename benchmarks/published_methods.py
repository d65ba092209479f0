"""The two published methods beside the default one: paper precision, tree shape and time."""

from functools import partial

from benchmarks.harness import print_table, timed
from benchmarks.labelled import labelled, whole
from benchmarks.quality import Curve
from bibclust.cluster.levels import typical_size
from bibclust.cluster.methods import cluster
from bibclust.cluster.settings import Settings

COLLECTIONS = ["CACM", "VIS", "WoS social networks"]
METHODS = ["leiden", "single-pass", "cliques"]


def finest(corpus, method, size):
    """Each record's primary cluster at about `size`, reached through a level above as usual."""
    size = max(round(size), 2)
    tree = cluster(corpus, Settings.of(method=method, sizes=(size, 10 * size))).tree
    return tree.primary(0, corpus.record_count)


def precisions(name):
    corpus, judges = labelled(name).corpus, labelled(name).judges
    labels = judges["subjects" if "subjects" in judges else "keywords"]
    found = [Curve(partial(finest, corpus, method)).precision(10, labels) for method in METHODS]
    return [name, *found, *(precision / found[0] for precision in found[1:])]


def shape(name, method):
    corpus = whole(name)
    seconds, result = timed(lambda: cluster(corpus, Settings.of(method=method)))
    tree = result.tree
    counts = [tree.clusters.filter(level=level).height for level in reversed(range(tree.depth))]
    leaves = tree.clusters.filter(level=0)["size"].to_numpy()
    placed = int((tree.primary(0, corpus.record_count) >= 0).sum())
    sizes = [round(typical_size(leaves)), int(leaves.max())]
    return [name, method, ", ".join(map(str, counts)), *sizes, leaves.sum() / placed, seconds]


def main():
    header = ["Collection", *METHODS, *(f"{method} / leiden" for method in METHODS[1:])]
    print_table("Paper precision at size 10", header, [precisions(name) for name in COLLECTIONS])
    header = ["Collection", "Method", "Clusters per level", "Typical leaf", "Largest leaf"]
    header += ["Leaves per record", "Seconds"]
    rows = [shape(name, method) for name in [*COLLECTIONS, "WoS archaeology"] for method in METHODS]
    print_table("Trees with default settings", header, rows)


if __name__ == "__main__":
    main()
