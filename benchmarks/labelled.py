"""Real collections with judges: labels of their records that are taken out of the corpus."""

import zlib
from dataclasses import dataclass
from functools import cache

import polars as pl

from benchmarks.harness import real_data, work_folder
from bibclust.core.corpus import Corpus
from bibclust.ingest.authors import identify
from bibclust.ingest.build import build
from bibclust.ingest.readers import read
from bibclust.names import parse

LINKS_ONLY = ["Cora", "PubMed-Diabetes"]
WITH_SUBJECTS = ["CACM", "Cora hierarchical", *LINKS_ONLY]
# Further exports, most of them small or merged from several sources.
OTHERS = {
    "Scopus DYNA": "collections/scopus-dyna",
    "Merged bibexpy": "same-topic/bibexpy",
    "Merged state machines": "same-topic/asm",
    "Merged regtech": "same-topic/regtech",
    "WoS informetrics": "wos-txt/andreas-thor-savedrecs_JOI1.txt.gz",
    "WoS patterned media": "wos-txt/coreofscience-bit-pattern-savedrecs.txt.gz",
}


@dataclass(frozen=True)
class Labelled:
    corpus: Corpus
    """Without any keywords or categories, and without the references that judge."""
    judges: dict[str, pl.DataFrame]
    """Tables of `doc_id` and `label`; a record may have no label or several."""


def inputs(name):
    """The files that `bibclust run` takes for a collection."""
    corpora, collections = real_data() / "corpora", real_data() / "exports/collections"
    match name:
        case "CACM":
            return [corpora / "cacm/cacm.all.gz"]
        case "WoS social networks":
            return [collections / "wos-tab-social-networks"]
        case "WoS archaeology":
            return [collections / "wos-archaeology"]
        case _ if name in OTHERS:
            return [real_data() / "exports" / OTHERS[name]]
        case "VIS":
            tables = [_vis(corpora / "vispub/1990-2023")]
        case "Cora hierarchical":
            tables = _cora_hierarchical(corpora / "cora-hierarchical")
        case "Cora":
            tables = [_columns(corpora / "cora/cora.cites", "cited", "citing")]
        case "PubMed-Diabetes":
            path = corpora / "pubmed-diabetes/undirected-edges.csv"
            tables = [_columns(path, "citing", "cited", separator=",")]
    paths = [work_folder() / f"{name} {number}.csv" for number in range(len(tables))]
    for table, path in zip(tables, paths, strict=True):
        if not path.exists():
            table.write_csv(path)
    return paths


@cache
def whole(name):
    return identify(build(read(inputs(name))).corpus)


@cache
def labelled(name):
    """Exports are judged by keywords and references, and the test collections by subjects."""
    corpus = whole(name)
    shown = {k: v for k, v in corpus.tables().items() if k not in ("keywords", "categories")}
    if name in WITH_SUBJECTS:
        judges = {"subjects": _subjects(name, corpus).unique()}
    else:
        keywords = corpus.keywords.filter("by_author")
        is_hidden = pl.col("cited_id").is_in(_hidden_works(corpus.documents).implode())
        shown["citations"] = corpus.citations.filter(~is_hidden)
        judges = {
            "keywords": _telling(keywords, "doc_id", pl.col("keyword").str.to_lowercase()),
            "references": _telling(corpus.citations.filter(is_hidden), "citing_id", "cited_id"),
        }
    return Labelled(Corpus.of(**shown), {k: v.sort("doc_id", "label") for k, v in judges.items()})


def _hidden_works(documents):
    """A quarter of the works, by their first author's surname so that variants fall together."""
    names = documents["first_author"].drop_nulls().unique()
    surnames = parse(names)["surname"]
    chosen = [bool(surname) and zlib.crc32(surname.encode()) % 4 == 0 for surname in surnames]
    return documents.filter(pl.col("first_author").is_in(names.filter(chosen).implode()))["doc_id"]


def _telling(table, record, label):
    """The labels that 3 to 100 records use."""
    labels = table.select(doc_id=record, label=label).unique()
    return labels.filter(pl.len().over("label").is_between(3, 100))


def _subjects(name, corpus):
    corpora = real_data() / "corpora"
    match name:
        case "CACM":
            return corpus.categories.select("doc_id", label="code")
        case "Cora hierarchical":
            path = corpora / "cora-hierarchical/paper_label.txt"
            by_key = _columns(path, "key", "label").filter(pl.col("label") != "0")
        case "Cora":
            by_key = _columns(corpora / "cora/labels.derived.tsv", "key", "label")
        case "PubMed-Diabetes":
            path = corpora / "pubmed-diabetes/undirected-labels.csv"
            by_key = _columns(path, "key", "label", separator=",")
    ids = pl.concat(
        [corpus.records.select("doc_id", "key"), corpus.identifiers.select("doc_id", key="value")]
    )
    return ids.join(by_key, on="key").select("doc_id", "label")


def _columns(path, *names, separator="\t"):
    table = pl.read_csv(
        path, separator=separator, has_header=False, infer_schema=False, quote_char=None
    )
    return table.select(pl.nth(i).str.strip_chars().alias(name) for i, name in enumerate(names))


def _cora_hierarchical(folder):
    names = _columns(folder / "author_dict.txt", "author", "name")
    bylines = _columns(folder / "PA.txt", "id", "author").join(
        names, on="author", maintain_order="left"
    )
    authors = bylines.group_by("id").agg(authors=pl.col("name").str.join("; "))
    papers = _columns(folder / "paper_dict.txt", "id", "title")
    links = _columns(folder / "PP.txt", "citing", "cited").filter(pl.col("citing") != "0")
    return [papers.join(authors, on="id", how="left", maintain_order="left"), links]


def _vis(folder):
    doi = pl.col("DOI").str.to_lowercase()
    papers, links = (
        pl.read_csv(folder / name, infer_schema=False).with_columns(doi)
        for name in ("papers.derived.csv.gz", "citations_references_vispubdata.csv.gz")
    )
    return papers.join(links, on="DOI", how="left", maintain_order="left").select(
        id="DOI",
        doi="DOI",
        title="Title",
        authors="AuthorNames",
        year="ConferenceYear",
        venue="Venue",
        abstract="Abstract",
        keywords="AuthorKeywords",
        references="citedPapers",
        times_cited="CitationCount_CrossRef",
    )
