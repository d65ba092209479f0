from functools import cache

import pytest

import bibclust
from benchmarks.labelled import labelled
from benchmarks.quality import (
    Curve,
    mean_size,
    our_method,
    pair_agreement,
    paper_precision,
    partition_of,
)

pytestmark = pytest.mark.usefixtures("real_data")


@cache
def curve(collection, method):
    return Curve(our_method(labelled(collection).corpus, method=method))


def precision(collection, judge, size, method="leiden"):
    found = curve(collection, method).precision(size, labelled(collection).judges[judge])
    assert found is not None, f"no setting gives clusters of about {size} records"
    return found


@pytest.mark.parametrize(
    ("collection", "judge", "size", "floor"),
    [
        ("WoS social networks", "keywords", 10, 0.187),
        ("WoS social networks", "keywords", 100, 0.071),
        ("WoS social networks", "references", 10, 0.239),
        ("WoS social networks", "references", 100, 0.104),
        ("CACM", "subjects", 10, 0.555),
        ("CACM", "subjects", 100, 0.385),
        ("Cora", "subjects", 10, 0.775),
        ("Cora", "subjects", 100, 0.645),
    ],
)
def test_the_default_method(collection, judge, size, floor):
    assert precision(collection, judge, size) >= floor


@pytest.mark.parametrize(("method", "floor"), [("single-pass", 0.49), ("cliques", 0.485)])
def test_the_published_methods(method, floor):
    assert precision("CACM", "subjects", 10, method) >= floor


def test_a_level_made_of_finer_clusters_is_nearly_as_good_as_one_made_of_records():
    collection = labelled("WoS social networks")
    upper = partition_of(bibclust.Project.from_corpus(collection.corpus, sizes=[17, 120]), level=1)
    assert 70 <= mean_size(upper) <= 130
    direct = precision("WoS social networks", "references", mean_size(upper))
    assert paper_precision(upper, collection.judges["references"]) >= 0.93 * direct


def test_another_seed_gives_much_the_same_clusters():
    method = our_method(labelled("CACM").corpus)
    assert pair_agreement(method(30), method(30, seed=1)) >= 0.87
