"""Small projects with a tree that the test lays down."""

import numpy as np
import polars as pl

from bibclust.cluster.methods import Clustering
from bibclust.core.corpus import Corpus
from bibclust.core.tree import ClusterTree
from bibclust.ingest.absorption import FREE
from bibclust.project.jobs.building import tree_tables
from support.corpora import make_corpus, project_of

# title, year, author_id
RECORDS = [
    ("Merge sorting on magnetic tape", 1961, 0),
    ("Sorting networks", 1968, 1),
    ("Polyphase merging of tapes", 1963, 0),
    ("Quicksort analysed", 1972, 2),
    ("Parsing ALGOL 60 programs", 1962, 3),
    ("Parsing ALGOL 68 programs", 1970, 3),
    ("Grammars for parsing and sorting", 1975, 1),
    ("Time-sharing systems", 1966, 2),
    ("Sharing memory in operating systems", None, 4),
    ("Mössbauer spectra of 机器学习", 1980, 4),
]
PEOPLE = ["Quill, Ada", "Quill, Boris", "van der Plume, Cora", "Öster, Dag", "Nib, Eve"]
LINKS = [(2, 0), (3, 1), (0, 10), (1, 10), (3, 10), (5, 4), (6, 4), (6, 5), (6, 11), (8, 7)]
LEAVES = [0, 0, 0, 0, 1, 1, 1, 2, 2, -1]
BRANCHES = [0, 0, 0, 0, 0, 0, 0, 1, 1, -1]


def project_with_tree(corpus, tree, folder=None):
    hosts = np.full(corpus.documents.height, FREE)
    return project_of(corpus, tree_tables(corpus, Clustering(tree, hosts)), folder)


def library(folder=None):
    """Ten records, the last unplaced, and two cited works.

    Cluster 0 has the leaves 2 (sorting) and 3 (parsing). Cluster 1 repeats the leaf 4 (systems).
    """
    titles, years, people = zip(*RECORDS, strict=True)
    tables = make_corpus(10, LINKS, 2, titles, years).tables()
    names = [PEOPLE[person] for person in people]
    tables["documents"] = tables["documents"].with_columns(
        doi=pl.format("10.5555/p{}", "doc_id"), first_author=pl.Series([*names, None, None])
    )
    orcids = [None, "0000-0002-1825-009X", None, None, None]
    tables["authors"] = pl.DataFrame({"author_id": range(5), "name": PEOPLE, "orcid": orcids})
    tables["authorships"] = pl.DataFrame(
        {"doc_id": range(10), "position": 1, "author_id": people, "name": names}
    )
    tables["abstracts"] = pl.DataFrame({"doc_id": [3], "abstract": ["A pivot splits the keys."]})
    tables["keywords"] = pl.DataFrame({"doc_id": [7], "keyword": ["scheduling"]})
    tables["identifiers"] = pl.DataFrame({"doc_id": [1], "scheme": "pmid", "value": "4711"})
    tree = ClusterTree.from_partitions([np.array(LEAVES), np.array(BRANCHES)])
    return project_with_tree(Corpus.of(**tables), tree, folder)


def found(project, *query, **options):
    return project.search(*query, **options)["doc_id"].to_list()
