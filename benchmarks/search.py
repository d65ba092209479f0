"""Ranking quality on the judged queries of CACM and CISI, beside bm25s.

python -m benchmarks.search
"""

import numpy as np

import bibclust
from benchmarks.harness import print_table
from benchmarks.judged import TOP, collection_file, effectiveness, in_mode, judged_queries
from benchmarks.search_peer import Peer
from bibclust.analyses.search.query import parse
from bibclust.analyses.search.request import resolve
from bibclust.analyses.search.tally import best


def searches(project):
    index, peer = project.search_index, Peer(project.corpus)

    def words_alone(text):
        products = index.words.records.products(resolve(index, parse(text)).words)
        return best(np.bincount(*products), TOP)

    return {
        "bm25s": lambda text: peer.search(text, TOP),
        "ranked (default)": in_mode(project, "ranked"),
        "its BM25 alone": words_alone,
        "serial": in_mode(project, "serial"),
        "broad": in_mode(project, "broad"),
    }


def rows(name):
    project, queries = bibclust.run(collection_file(name)), judged_queries(name)
    peer_precisions = None
    for label, search in searches(project).items():
        precisions, at_ten = effectiveness(project, queries, search)
        peer_precisions = precisions if peer_precisions is None else peer_precisions
        wins = f"{sum(precisions > peer_precisions)} / {sum(precisions < peer_precisions)}"
        means = f"{precisions.mean():.3f}", f"{at_ten.mean():.3f}"
        yield [f"{name.upper()}, {len(queries)} queries", label, *means, wins]


if __name__ == "__main__":
    print_table(
        f"Mean average precision over the top {TOP:,}",
        ["Collection", "Search", "MAP", "Precision at 10", "Queries better / worse than bm25s"],
        [*rows("cacm"), *rows("cisi")],
    )
