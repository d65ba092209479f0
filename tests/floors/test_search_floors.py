import pytest

from benchmarks.judged import by_judges, effectiveness, in_mode


@pytest.mark.parametrize(
    ("collection", "floors"),
    [
        ("cacm", {"ranked": 0.398, "serial": 0.335, "broad": 0.325}),
        ("cisi", {"ranked": 0.235, "serial": 0.223, "broad": 0.19}),
    ],
)
def test_mean_average_precision(real_data, collection, floors):
    project, queries = by_judges(collection)
    for mode, floor in floors.items():
        precisions, _ = effectiveness(queries, in_mode(project, mode))
        assert precisions.mean() >= floor, mode
