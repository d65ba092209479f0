import polars as pl
import pytest

import bibclust
from benchmarks.labelled import inputs
from benchmarks.taxonomy import TAXONOMIES, cora_project, cora_truth, judge

pytestmark = pytest.mark.usefixtures("real_data")


def test_cora_by_the_names_of_its_topics():
    file, truth, _, _ = cora_truth()
    (leaf, area), (_, area_if_placed), _, placed = judge(cora_project(), file, truth)
    assert leaf >= 0.35
    assert area >= 0.615
    assert area_if_placed >= 0.705
    assert placed >= 0.74


def test_cora_with_a_fifth_of_its_papers_coded():
    file, _, given, rest = cora_truth()
    (leaf, area), (_, area_if_placed), _, placed = judge(cora_project(given), file, rest)
    assert leaf >= 0.568
    assert area >= 0.748
    assert area_if_placed >= 0.805
    assert placed >= 0.83


def test_only_a_taxonomy_of_the_right_field_places_a_collection(real_data):
    project = bibclust.run(inputs("VIS"))

    def unplaced(taxonomy):
        placements = project.map(taxonomy).placements.filter(level=0)
        return placements.select((pl.col("status") == "unplaced").mean()).item()

    assert unplaced(real_data / "taxonomies" / TAXONOMIES["ACM CCS"]) <= 0.05
    assert unplaced("science-studies") >= 0.88
