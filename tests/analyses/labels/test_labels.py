import numpy as np
import polars as pl

from bibclust.analyses.labels import label_clusters
from bibclust.core.tree import ClusterTree
from support.corpora import make_corpus

MACHINES = [
    "Abstract state machines for railway control",
    "A study of the abstract state machine in teaching",
    "On Abstract State Machines and refinement",
    "REFINEMENT OF ABSTRACT STATE MACHINES",
]
ISLANDS = [
    "Obsidian from coastal sites in New Guinea: a GIS study",
    "Trade in obsidian across New Guinea, mapped with GIS",
    "Sources of obsidian in New Guinea",
    "Lapita Pottery: A Study",
]


def labels_of(titles, clusters, links=(), **tables):
    corpus = make_corpus(len(clusters), links, titles=titles, **tables)
    return label_clusters(corpus, ClusterTree.from_partitions([np.array(clusters)]))[
        "label"
    ].to_list()


def test_whole_phrases_once_each_in_the_case_that_authors_use():
    assert labels_of(MACHINES + ISLANDS, [0] * 4 + [1] * 4) == [
        "Abstract state machines; refinement",
        "New Guinea; obsidian",
    ]


def test_keywords_name_a_cluster_too():
    keywords = pl.DataFrame(
        {"doc_id": [0, 1], "keyword": ["Web of Science"] * 2, "by_author": True}
    )
    assert (
        labels_of(["Coverage", "Gaps", "Other"], [0, 0, 1], keywords=keywords)[0].lower()
        == "web of science"
    )


def test_clusters_with_the_same_words_get_different_labels():
    labels = labels_of(["Rock art"] * 6, [0, 0, 1, 1, 2, 2])
    assert labels == ["Rock art", "Rock art; cluster 1", "Rock art; cluster 2"]


def test_a_cluster_without_words_is_named_after_its_most_cited_record():
    assert labels_of(None, [0, 0, 0], [(0, 1), (2, 1)]) == ["Around d1"]


def test_markup_in_titles_is_no_word():
    assert labels_of(["<i>Oryza</i>", "On <i>Oryza</i>"], [0, 0]) == ["Oryza"]


def test_the_end_of_a_word_is_not_said_again():
    titles = ["Shipwrecks", "A shipwreck", "The shipwreck", "A wreck", "The wreck", "Other"]
    assert labels_of(titles, [0, 0, 0, 0, 0, 1])[0] == "Shipwreck"
