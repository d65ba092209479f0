"""Every mode on the trees of all three methods."""

import numpy as np
import polars as pl
import pytest

from bibclust import Project
from bibclust.datasets.synthetic import generate
from support.searchable import found


@pytest.fixture(
    scope="module",
    params=[{}, {"method": "single-pass", "overlap": 2}, {"method": "cliques"}],
    ids=lambda settings: settings.get("method", "leiden"),
)
def project(request):
    return Project.from_corpus(generate(300, cited_works=100).corpus(), **request.param)


def queries(project):
    for doc_id in range(120, 300, 30):
        yield {"query": project.documents["title"][doc_id]}
        yield {"like": doc_id}


def test_the_broadest_search_is_the_serial_search(project):
    for query in queries(project):
        serial = project.search(**query, mode="serial", top=300)
        assert project.search(**query, mode="broad", breadth=300, top=300).equals(serial)


def test_narrow_search_ends_where_the_first_choices_do(project):
    for query in queries(project):
        step = project.feedback(**query)
        while (choices := step.choices()).height:
            step = step.choose(choices["cluster_id"][0])
        leaf = step.recall(300).filter(pl.col("score") > 0)
        assert found(project, **query, mode="narrow", top=300) == leaf["doc_id"].to_list()
        assert np.isin(leaf["doc_id"], project.tree.members(step.node)).all()
