"""Query time on a million documents beside bm25s, and what the command line reads.

python -m benchmarks.search_speed [PROJECT_NAME]
"""

import shutil
import statistics
import sys
import time

import numpy as np

import bibclust
from benchmarks import collections, harness
from benchmarks.harness import print_table, timed
from benchmarks.search_peer import Peer
from bibclust.project.store import CACHE

TOP = 10
QUERIES = 100


def query_sets(corpus):
    random = np.random.default_rng(0)
    titles = corpus.records["title"].drop_nulls().sample(QUERIES, seed=0).to_list()
    long_words = [[word for word in title.split() if len(word) > 4] for title in titles]
    return {
        "2 words": [" ".join(random.permutation(words)[:2]) for words in long_words if words],
        "a title": titles,
        "10 titles": [" ".join(random.choice(titles, 10)) for _ in titles],
    }


def milliseconds(search, queries):
    """The median and the mean, once the index is in memory."""
    for query in queries[:10]:
        search(query)
    times = [1000 * timed(lambda query=query: search(query), 3)[0] for query in queries]
    return f"{statistics.median(times):.2f} / {statistics.mean(times):.2f}"


def main(name="million"):
    with collections.scratch_copy(name) as folder:
        project = bibclust.load(folder)
        shutil.rmtree(folder / CACHE, ignore_errors=True)
        sets = query_sets(project.corpus)
        title = sets["a title"][0]
        commands = {
            "first search, which builds the index": harness.bibclust("search", folder, title),
            "a later search": harness.bibclust("search", folder, title),
            "only opening the project": harness.measured(
                sys.executable, "-c", "import bibclust.cli, sys; bibclust.load(sys.argv[1])", folder
            ),
        }
        project = bibclust.load(folder)
        ours = [milliseconds(lambda q: project.search(q, top=TOP), s) for s in sets.values()]
        start = time.perf_counter()
        peer = Peer(project.corpus)
        indexing = time.perf_counter() - start
    rows = [["bibclust", *ours]]
    for backend in "numpy", "numba":
        peer.use(backend)
        times = [milliseconds(lambda q: peer.search(q, TOP), s) for s in sets.values()]
        rows.append([f"bm25s, {backend} backend", *times])
    print_table(f"{name}: milliseconds a query, median / mean", ["Engine", *sets], rows)
    usage = [[label, used.seconds, used.gigabytes] for label, used in commands.items()]
    usage.append(["bm25s building its index from texts in memory", indexing, None])
    print_table("The command line", ["Command", "Seconds", "Peak GB"], usage)


if __name__ == "__main__":
    main(*sys.argv[1:])
