"""Projects with queries, each a text and the `doc_id`s that are relevant to it."""

import re

import numpy as np
import polars as pl

import bibclust
from benchmarks.harness import real_data
from benchmarks.labelled import labelled

TOP = 1000
FILES = {
    "cacm": ("cacm.all.gz", "query.text", "qrels.text"),
    "cisi": ("CISI.ALL.gz", "CISI.QRY", "CISI.REL"),
}


def collection_file(name):
    return real_data() / "corpora" / name / FILES[name][0]


def judged_queries(name):
    """Each judged query's text, with the numbers of its relevant documents."""
    _, queries, judgements = (real_data() / "corpora" / name / file for file in FILES[name])
    relevant = {}
    for query, document in re.findall(r"(?m)^\s*(\d+)[ ,\t]+(\d+)", judgements.read_text()):
        relevant.setdefault(int(query), set()).add(int(document))
    texts = {}
    for entry in re.split(r"(?m)^\.I ", queries.read_text())[1:]:
        number, *parts = re.split(r"(?m)^\.([A-Z])[ \t]*$", entry)
        fields = zip(parts[::2], parts[1::2], strict=True)
        texts[int(number)] = " ".join(" ".join(text for tag, text in fields if tag == "W").split())
    return [(texts[number], relevant[number]) for number in sorted(relevant)]


def by_judges(name):
    """A SMART collection with its judged queries."""
    project = bibclust.run(collection_file(name))
    numbers = project.corpus.records["key"].str.extract(r"(\d+)$").cast(int)
    doc_ids = {number: doc_id for doc_id, number in enumerate(numbers)}
    return project, [(text, set(map(doc_ids.get, found))) for text, found in judged_queries(name)]


def by_keywords(name):
    """Each hidden author keyword of 10 to 100 records, as a query for those records."""
    uses = labelled(name).judges["keywords"].group_by("label").agg("doc_id").sort("label")
    queries = uses.filter(pl.col("doc_id").list.len() >= 10).rows()
    project = bibclust.Project.from_corpus(labelled(name).corpus)
    return project, [(text, set(found)) for text, found in queries]


def average_precision(ranking, relevant):
    ranks = np.flatnonzero([document in relevant for document in ranking]) + 1
    return float((np.arange(1, len(ranks) + 1) / ranks).sum() / len(relevant))


def effectiveness(queries, search):
    """Each query's average precision and precision at 10. `search` turns a text into `doc_id`s."""
    results = [(search(text), relevant) for text, relevant in queries]
    at_ten = [len(relevant & set(ranking[:10])) / 10 for ranking, relevant in results]
    return np.array([average_precision(*result) for result in results]), np.array(at_ten)


def in_mode(project, mode):
    def search(text):
        try:
            return project.search(text, top=TOP, mode=mode)["doc_id"].to_numpy()
        except bibclust.BibclustError:  # no record has a word of the query
            return []

    return search
