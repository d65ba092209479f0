import polars as pl
import pytest

from bibclust.analyses.taxonomy.placing import candidates, positions
from support.taxonomies import taxonomy_of

TAXONOMY = taxonomy_of(a="", a1="a", a2="a", b="", b1="b", b2="b", c="", d="", both="a b")
IDS = TAXONOMY.concepts["node_id"]


def shares_of(support):
    rows = [(0, TAXONOMY.rows[node_id], share) for node_id, share in support.items()]
    schema = {"cluster_id": pl.UInt32, "concept": pl.UInt32, "share": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")


def named(table):
    return list(zip(IDS.gather(table["concept"]), table["score"].round(3), strict=True))


@pytest.mark.parametrize(
    ("support", "expected"),
    [
        ({"a1": 0.7, "a2": 0.1, "b1": 0.2}, [("a1", 0.7)]),
        ({"a1": 0.45, "a2": 0.4, "b1": 0.15}, [("a", 0.85)]),
        ({"a": 0.8, "a1": 0.2}, [("a", 1)]),
        ({"a1": 0.2, "a2": 0.2, "b1": 0.6}, [("b1", 0.6), ("a", 0.4)]),
        ({"both": 0.6, "b1": 0.1, "a1": 0.2}, [("both", 0.6)]),
        ({"both": 0.5, "b1": 0.5}, [("b", 1)]),
        ({"a1": 0.25, "b1": 0.25, "c": 0.25, "d": 0.25}, []),
        ({"a1": 0.4}, []),
    ],
    ids=["leaf", "area", "broad code", "straddler", "shared", "one side", "scattered", "elsewhere"],
)
def test_verdicts(support, expected):
    assert named(positions(shares_of(support), TAXONOMY)) == expected


def test_every_cluster_has_a_best_leaf():
    clusters = pl.Series([0, 1], dtype=pl.UInt32)
    ranked = candidates(shares_of({"a": 0.6, "b2": 0.3, "c": 0.1}), clusters, TAXONOMY)
    assert named(ranked) == [("b2", 0.3), ("a1", 0.2), ("c", 0.1), ("a1", 0)]
    assert ranked["rank"].to_list() == [1, 2, 3, 1]
