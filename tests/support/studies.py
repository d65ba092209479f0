"""Small projects with given bylines and a given tree, for the tests of indicators and groups."""

import csv
from dataclasses import dataclass

import numpy as np
import polars as pl
from hypothesis import strategies as st

from bibclust.core.corpus import SCHEMAS, Corpus
from bibclust.core.tree import ClusterTree
from bibclust.ingest.absorption import host_table
from support.corpora import project_of


@dataclass(frozen=True)
class Paper:
    authors: str = ""
    """Separated by "; ". Equal names are one person; " #2" after a name makes it a namesake."""
    year: int | None = 2000
    outside: int | None = None
    cites: tuple = ()
    cluster: int = 0
    """-1 if unplaced. Clusters 0 and 1 share a parent, as do 2 and 3, and so on."""
    addresses: tuple = ()
    """Each as position, institution, country and optionally the institution's id."""
    title: str | None = None

    @property
    def byline(self):
        return self.authors.split("; ") if self.authors else []


def make_study(papers, cited_works=(), orcids=None, ids=None, folder=None):
    """`cited_works` are the first authors of the documents that follow the records."""
    named = [name for paper in papers for name in paper.byline]
    people = {name: number for number, name in enumerate(dict.fromkeys([*named, *cited_works]))}
    documents = [
        {"title": p.title or f"Paper {i}", "year": p.year, "times_cited": p.outside}
        for i, p in enumerate(papers)
    ] + [{} for _ in cited_works]
    rows = {
        "documents": [
            {"doc_id": i, "key": f"d{i}", "is_record": i < len(papers)} | facts
            for i, facts in enumerate(documents)
        ],
        "citations": [
            {"citing_id": i, "cited_id": cited}
            for i, paper in enumerate(papers)
            for cited in sorted(set(paper.cites) - {i})
        ],
        "authors": [
            {"author_id": n, "name": _written(name), "key": name, "orcid": (orcids or {}).get(name)}
            | {"person_id": f"p{n}"}
            for name, n in people.items()
        ],
        "authorships": [
            {"doc_id": i, "position": position, "author_id": people[name]}
            | {"name": _written(name), "ids": (ids or {}).get(name, [])}
            for i, paper in enumerate(papers)
            for position, name in enumerate(paper.byline, 1)
        ],
        "cited_authorships": [
            {"doc_id": i, "author_id": people[name]}
            for i, name in enumerate(cited_works, len(papers))
        ],
        "affiliations": [
            {"doc_id": i}
            | dict(zip(("position", "institution", "country", "institution_id"), a, strict=False))
            for i, paper in enumerate(papers)
            for a in paper.addresses
        ],
    }
    corpus = Corpus.of(**{name: pl.DataFrame(r, SCHEMAS[name]) for name, r in rows.items()})
    fine = np.array([paper.cluster for paper in papers], int)
    tree = ClusterTree.from_partitions([fine, fine // 2])
    labels = tree.clusters.select("cluster_id", label=pl.format("Topic {}", "cluster_id"))
    tables = vars(tree) | {"absorbed": host_table(np.array([], int)), "labels": labels}
    return project_of(corpus, tables, folder)


def _written(name):
    return name.partition(" #")[0]


def write_roster(path, rows, header=("group", "name")):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([header, *rows])
    return path


def surname(number):
    """Invented surnames that are two or more edits apart."""
    return "Q" + "".join("bcdfghjklm"[int(digit)] * 2 + "a" for digit in str(number))


@st.composite
def collections(draw, most=60):
    """Papers with few distinct authors, years and counts, so that ties and overlaps are common."""
    count = draw(st.integers(0, most))
    random = np.random.default_rng(draw(st.integers(0, 2**16)))
    years = draw(st.sampled_from([[2000], [2000, 2003], [2000, 2001, None], [None]]))
    unknown = draw(st.sampled_from([0, 0.1, 0.6, 1]))
    return [
        Paper(
            "; ".join(f"{surname(n)}, Ada" for n in random.permutation(12)[: random.integers(4)]),
            year=years[random.integers(len(years))],
            outside=None if random.random() < unknown else int(random.geometric(0.2)) - 1,
            cites=tuple(random.integers(count, size=random.integers(6)).tolist()),
            cluster=int(random.choice([-1, 0, 0, 0, 0, 1, 1, 2])),
        )
        for _ in range(count)
    ]
