"""Ranking quality beside bm25s: on judged queries, and on hidden keywords as queries.

python -m benchmarks.search
"""

import numpy as np

from benchmarks.harness import print_table
from benchmarks.judged import TOP, by_judges, by_keywords, effectiveness, in_mode
from benchmarks.search_peer import Peer
from bibclust.analyses.search.index import search_index
from bibclust.analyses.search.query import parse
from bibclust.analyses.search.request import resolve
from bibclust.analyses.search.tally import best


def searches(project):
    index, peer = search_index(project.study), Peer(project.corpus)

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


def rows(name, project, queries, chosen=None):
    peer_precisions = None
    for label, search in searches(project).items():
        if chosen and label not in chosen:
            continue
        precisions, at_ten = effectiveness(queries, search)
        peer_precisions = precisions if peer_precisions is None else peer_precisions
        wins = f"{sum(precisions > peer_precisions)} / {sum(precisions < peer_precisions)}"
        means = f"{precisions.mean():.3f}", f"{at_ten.mean():.3f}"
        yield [f"{name}, {len(queries)} queries", label, *means, wins]


if __name__ == "__main__":
    found = [row for name in ("cacm", "cisi") for row in rows(name.upper(), *by_judges(name))]
    for name in "VIS", "WoS social networks", "Scopus DYNA":
        found += rows(name, *by_keywords(name), ["bm25s", "ranked (default)"])
    print_table(
        f"Mean average precision over the top {TOP:,}",
        ["Collection", "Search", "MAP", "Precision at 10", "Queries better / worse than bm25s"],
        found,
    )
