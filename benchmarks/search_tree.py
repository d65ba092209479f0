"""Searches through the tree against the serial search, with each record as a query.

python -m benchmarks.search_tree [--every-record]

The archaeology collection is sampled unless --every-record is given, which takes several minutes.
"""

import sys
from collections import defaultdict
from dataclasses import astuple

import numpy as np

import bibclust
from benchmarks import collections
from benchmarks.harness import print_table
from benchmarks.search_measures import measures
from bibclust.analyses.search.index import search_index
from bibclust.analyses.search.modes import respond
from bibclust.analyses.search.query import SearchQuery, plain_terms
from bibclust.analyses.search.request import resolve
from bibclust.errors import InputError
from bibclust.text import record_texts

MODES = ["narrow", "basic", "broad"]
NMAX = 300
QUERIES = 3204  # all of CACM


def queries(project, kind, step):
    for doc_id, *texts in record_texts(project.corpus).gather_every(step).iter_rows():
        if kind == "citations":
            yield doc_id, SearchQuery(like=(doc_id,))
        else:
            text = " ".join(filter(None, texts[:1] if kind == "title" else texts))
            yield doc_id, SearchQuery(terms=tuple(plain_terms(text)))


def answer(index, doc_id, request, mode):
    """The whole response, less the record that is the query, since finding it proves nothing."""
    nmax = NMAX if mode == "basic" else None
    response = respond(index, request, mode=mode, top=index.record_count, nmax=nmax)
    others = response.records != doc_id
    return response.records[others], response.scores[others], response.comparisons


def judged(project, kind, step):
    index, rows = search_index(project.study), defaultdict(list)
    for doc_id, query in queries(project, kind, step):
        try:
            request = resolve(index, query)
        except InputError:  # a record with no links and no words
            continue
        serial, scores, all_compared = answer(index, doc_id, request, "serial")
        if not len(serial):
            continue
        rank = np.zeros(index.record_count, int)
        rank[serial] = np.arange(1, len(serial) + 1)
        for mode in MODES:
            found, _, compared = answer(index, doc_id, request, mode)
            ranks = rank[found]
            top_share = np.count_nonzero(ranks <= 10) / min(len(serial), 10)
            rows[mode].append(
                [*astuple(measures(scores, ranks)), top_share, compared / all_compared]
            )
    for mode, values in rows.items():
        yield [kind, len(values), mode, *(f"{mean:.3f}" for mean in np.mean(values, axis=0))]


def main():
    rows = []
    for name in "CACM", "Archaeology":
        project = bibclust.load(collections.project(name.lower()))
        step = 1 if "--every-record" in sys.argv or project.corpus.record_count <= QUERIES else 20
        for kind in "citations", "text", "title":
            rows += [[name, *row] for row in judged(project, kind, step)]
    header = ["Collection", "Query", "Queries", "Mode", "R′norm", "P′norm", "R′avg", "P′avg"]
    header += ["Serial top 10 found", "Comparisons"]
    print_table(f"Tree searches; basic mode with Nmax = {NMAX}", header, rows)


if __name__ == "__main__":
    main()
