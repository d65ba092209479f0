"""The SMART test collections' queries and relevance judgements."""

import re

import numpy as np

from benchmarks.harness import real_data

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


def average_precision(ranking, relevant):
    ranks = np.flatnonzero([document in relevant for document in ranking]) + 1
    return float((np.arange(1, len(ranks) + 1) / ranks).sum() / len(relevant))
