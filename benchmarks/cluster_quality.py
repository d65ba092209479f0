"""Paper precision, small clusters and stability of the default method beside five peers."""

import sys

import numpy as np

from benchmarks.harness import print_table
from benchmarks.labelled import LINKS_ONLY, OTHERS, labelled
from benchmarks.peers import BY_LINKS, BY_TEXT_TOO, cosines_added, direct_cpm
from benchmarks.quality import Curve, our_method, pair_agreement, sizes_by_record

SIZES = [10, 30, 100]
KINDS = (
    dict.fromkeys(["WoS archaeology", "WoS social networks", *OTHERS], "Exports")
    | dict.fromkeys(["VIS", "CACM", "Cora hierarchical"], "Test collections with text")
    | dict.fromkeys(LINKS_ONLY, "Links alone")
)
STEADY = {our_method: "bibclust", cosines_added: "Cosines added", direct_cpm: "Direct, CPM"}


def steadiness(maker, corpus, curve):
    """The percentage in clusters under 5; agreement across seeds, and after dropping 5%."""
    setting = curve.nearest_setting(30)
    found = curve.partitions[setting]
    kept = np.flatnonzero(np.random.default_rng(0).random(corpus.record_count) >= 0.05)
    return (
        100 * np.mean(sizes_by_record(found) < 5),
        pair_agreement(found, curve.method(setting, seed=1)),
        pair_agreement(found[kept], maker(corpus.part(kept))(setting)),
    )


def best_of(curves, labels):
    """At each size, the highest precision of those methods that reach it, or else NaN."""
    return np.array(
        [
            max(filter(None, (curve.precision(size, labels) for curve in curves)), default=np.nan)
            for size in SIZES
        ]
    )


def measure(collection):
    """For each judge the precisions of bibclust and the two kinds of peer; and the steadiness."""
    corpus, judges = labelled(collection).corpus, labelled(collection).judges
    sides = [[our_method], BY_TEXT_TOO, BY_LINKS]
    curves = {maker: Curve(maker(corpus)) for side in sides for maker in side}
    precisions = {
        judge: [best_of([curves[maker] for maker in side], labels) for side in sides]
        for judge, labels in judges.items()
    }
    return precisions, [steadiness(maker, corpus, curves[maker]) for maker in STEADY]


def cell(values, digits=3):
    return "/".join("–" if np.isnan(value) else f"{value:.{digits}f}" for value in values)


def main(collections):
    rows, ratios, steady = [], {}, []
    for collection in collections:
        precisions, figures = measure(collection)
        steady.append(figures)
        for judge, (ours, *peers) in precisions.items():
            rows.append([collection, judge, *map(cell, [ours, *peers])])
            ratios.setdefault((KINDS[collection], judge), []).append(ours / np.array(peers))
            print(*rows[-1], file=sys.stderr)
    header = ["Collection", "Judge", "bibclust", "Best text peer", "Best link peer"]
    print_table("Paper precision at sizes 10/30/100", header, rows)

    def summary(found):
        return f"{np.nanmean(found):.2f} ({np.nanmin(found):.2f}–{np.nanmax(found):.2f})"

    print_table(
        "bibclust's ratio to the best peer: mean (least–most)",
        ["Collections", "Judge", "To text peers", "To link peers"],
        [[*key, *map(summary, np.stack(found, axis=1))] for key, found in ratios.items()],
    )
    means = np.mean(steady, axis=0).round(2).tolist()
    print_table(
        "At size 30, as the mean over the collections",
        ["Method", "% in clusters under 5", "Agreement of two seeds", "After dropping 5%"],
        [[name, *figures] for name, figures in zip(STEADY.values(), means, strict=True)],
    )


if __name__ == "__main__":
    main(sys.argv[1:] or KINDS)
