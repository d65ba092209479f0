"""Answering a query from a study, within its scope and the query's own filters."""

from typing import TYPE_CHECKING, Any

import polars as pl

from bibclust import analyses
from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.search.index import search_index
from bibclust.analyses.search.modes import respond
from bibclust.analyses.search.query import SearchQuery
from bibclust.analyses.search.request import SearchRequest, resolve
from bibclust.analyses.search.results import catalogue
from bibclust.analyses.study import Study

if TYPE_CHECKING:  # it loads when a search has a filter
    import bibclust.analyses.selection  # noqa: F401


def search(study: Study, query: SearchQuery, cluster_id: int | None, **manner: Any) -> pl.DataFrame:
    """`manner` is the mode and its options, as `respond` takes them."""
    response = respond(search_index(study), request_for(study, query, cluster_id), **manner)
    return catalogue(study).records(response)


def request_for(study: Study, query: SearchQuery, cluster_id: int | None = None) -> SearchRequest:
    if cluster_id is not None:
        hierarchy.cluster(study.whole, cluster_id)
    is_filtered = query.conditions or study is not study.whole
    within = analyses.selection.fitting(study, query.conditions) if is_filtered else None
    return resolve(search_index(study), query, cluster_id, within)
