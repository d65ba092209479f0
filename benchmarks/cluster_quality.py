"""Pair precision, small clusters and stability of the default method beside three peers."""

import sys

import numpy as np
import polars as pl

from benchmarks.harness import print_table
from benchmarks.labelled import LINKS_ONLY, OTHERS, WITH_TEXT, labelled
from benchmarks.peers import PEERS, peer_method
from benchmarks.quality import curve
from bibclust.cluster.methods import cluster
from bibclust.cluster.settings import Settings

SIZES = [10, 30, 100]
KINDS = (
    dict.fromkeys(WITH_TEXT, "the five with text")
    | dict.fromkeys(LINKS_ONLY, "the two of links alone")
    | dict.fromkeys(OTHERS, "the six further exports")
)


def our_method(corpus):
    def run(size, seed=0):
        tree = cluster(corpus, Settings.of(sizes=[max(round(size), 2)], seed=seed)).tree
        return tree.primary(0, corpus.record_count)

    return run


def method_of(name, corpus):
    return our_method(corpus) if name == "bibclust" else peer_method(name, corpus)


def pair_agreement(first, second):
    """Of the pairs that share a cluster in either partition, the Dice share that do in both."""
    placed = (first >= 0) & (second >= 0)
    first, second = first[placed].astype(np.int64), second[placed].astype(np.int64)

    def pairs(clusters):
        return np.square(np.unique(clusters, return_counts=True)[1]).sum() - len(clusters)

    return float(2 * pairs(first * (second.max() + 1) + second) / (pairs(first) + pairs(second)))


def steadiness(name, corpus, method, setting, has_evidence):
    """The percentage in clusters under 5; agreement across seeds, and after dropping 5%."""
    found = method(setting)
    sizes = np.where(found < 0, 1, np.bincount(found + 1)[found + 1])
    kept = np.flatnonzero(np.random.default_rng(0).random(corpus.record_count) >= 0.05)
    return (
        round(100 * float(np.mean(sizes[has_evidence] < 5)), 1),
        round(pair_agreement(found, method(setting, seed=1)), 2),
        round(pair_agreement(found[kept], method_of(name, corpus.part(kept))(setting)), 2),
    )


def measure(collection):
    corpus, labels = labelled(collection).corpus, labelled(collection).labels
    is_linked = np.isin(np.arange(corpus.record_count), corpus.citations.to_numpy())
    has_evidence = is_linked | corpus.records["title"].is_not_null().to_numpy()
    # The peers cannot place a record without links, so none is judged.
    labels = labels.filter(pl.Series(is_linked).gather(labels["doc_id"]))
    precision, steady = {}, []
    for name in ["bibclust", *PEERS]:
        method = method_of(name, corpus)
        precision[name], settings = curve(method, labels, SIZES)
        steady.append(steadiness(name, corpus, method, settings[1], has_evidence))
    return precision, steady


def main(collections):
    rows, steady_rows, ratios = [], [], {}
    for collection in collections:
        precision, steady = measure(collection)
        steady_rows.append([collection, *(" / ".join(map(str, s)) for s in steady)])
        for size, ours, *peers in zip(SIZES, *precision.values(), strict=True):
            if any(peers):
                ratio = (ours or 0) / max(filter(None, peers))
                ratios.setdefault(KINDS[collection], []).append(ratio)
                rows.append(
                    [collection, size, *(v and f"{v:.3f}" for v in [ours, *peers]), f"{ratio:.2f}"]
                )
    print_table("Pair precision", ["Collection", "Size", "bibclust", *PEERS, "Ratio"], rows)
    print_table(
        "Ratio to the best peer",
        ["Collections", "Mean", "Least"],
        [[kind, f"{np.mean(v):.3f}", f"{min(v):.3f}"] for kind, v in ratios.items()],
    )
    title = "At size 30: % in clusters under 5 / agreement across seeds / after dropping 5%"
    print_table(title, ["Collection", "bibclust", *PEERS], steady_rows)


if __name__ == "__main__":
    main(sys.argv[1:] or KINDS)
