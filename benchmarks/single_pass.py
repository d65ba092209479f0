"""How the single pass grows with the collection: comparisons and time."""

from math import log2

from benchmarks.harness import print_table, timed
from bibclust.cluster.settings import SinglePassOptions
from bibclust.cluster.single_pass import cluster
from bibclust.datasets.synthetic import generate
from bibclust.ingest.absorption import FREE, find_hosts

SHAPES = {
    "default": SinglePassOptions(),
    "leaves of 30, branching 8, breadth 1": SinglePassOptions(leaf_size=30, branching=8, breadth=1),
}


def measure(corpus, options):
    free = find_hosts(corpus) == FREE
    seconds, result = timed(lambda: cluster(corpus, free, options, text=False))
    count, leaves = corpus.record_count, result.tree.clusters.filter(level=0).height
    per_n_log_n = result.comparisons / (count * log2(count))
    return [count, leaves, result.comparisons, per_n_log_n, seconds]


def main():
    measure(generate(100).corpus(), SinglePassOptions())  # compiles the kernels
    corpora = [generate(count).corpus() for count in (10_000, 100_000, 1_000_000)]
    header = ["Options", "Documents", "Leaves", "Comparisons", "Over n log₂ n", "Seconds"]
    rows = [[name, *measure(corpus, shape)] for name, shape in SHAPES.items() for corpus in corpora]
    print_table("Single pass on synthetic citations", header, rows)


if __name__ == "__main__":
    main()
