import pytest

import bibclust
from benchmarks.judged import collection_file, effectiveness, in_mode, judged_queries


@pytest.mark.parametrize(
    ("collection", "floors"),
    [
        ("cacm", {"ranked": 0.398, "serial": 0.335, "broad": 0.325}),
        ("cisi", {"ranked": 0.235, "serial": 0.223, "broad": 0.19}),
    ],
)
def test_mean_average_precision(real_data, collection, floors):
    project, queries = bibclust.run(collection_file(collection)), judged_queries(collection)
    for mode, floor in floors.items():
        precisions, _ = effectiveness(project, queries, in_mode(project, mode))
        assert precisions.mean() >= floor, mode
