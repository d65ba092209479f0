"""The SMART test collections' queries and relevance judgements."""

import re

import numpy as np

from benchmarks.harness import real_data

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


def average_precision(ranking, relevant):
    ranks = np.flatnonzero([document in relevant for document in ranking]) + 1
    return float((np.arange(1, len(ranks) + 1) / ranks).sum() / len(relevant))


def effectiveness(project, queries, search):
    """Each query's average precision and precision at 10. `search` turns a text into `doc_id`s."""
    numbers = project.corpus.records["key"].str.extract(r"(\d+)$").cast(int).to_numpy()
    results = [(numbers[search(text)], relevant) for text, relevant in queries]
    at_ten = [len(relevant & set(ranking[:10])) / 10 for ranking, relevant in results]
    return np.array([average_precision(*result) for result in results]), np.array(at_ten)


def in_mode(project, mode):
    return lambda text: project.search(text, top=TOP, mode=mode)["doc_id"].to_numpy()
