"""How well people are told apart with their identifiers hidden, and how fast."""

import polars as pl

from benchmarks.harness import print_table, real_data, timed
from benchmarks.labelled import inputs
from bibclust.core.corpus import Corpus
from bibclust.datasets.demo import demo_files
from bibclust.datasets.synthetic import generate
from bibclust.ingest.authors import identify, identify_again
from bibclust.ingest.build import build
from bibclust.ingest.readers import read
from bibclust.names import parse
from bibclust.text import fold

BYLINE = ["doc_id", "position"]
JUDGED = {
    "Scopus DYNA": ("collections/scopus-dyna", "scopus:"),
    "Scopus asm": ("same-topic/asm/scopus_export.csv.gz", "scopus:"),
    "Scopus bibexpy": ("same-topic/bibexpy/scopus.csv.gz", "scopus:"),
    "Scopus data science": ("same-topic/data-science-education/scopus.csv.gz", "scopus:"),
    "Scopus regtech": ("same-topic/regtech/scopus-2016-2025.csv.zip", "scopus:"),
    "Scopus coreofscience": ("scopus-csv/coreofscience-new-scopus.csv.gz", "scopus:"),
    "Scopus nlesc": ("scopus-csv/nlesc-old-scopus.csv", "scopus:"),
    "Scopus massimoaria": ("scopus-csv/massimoaria-scopus_sample.csv", "scopus:"),
    "WoS archaeology": ("collections/wos-archaeology", "orcid:"),
    "WoS social networks": ("collections/wos-tab-social-networks", "orcid:"),
}


def changed(corpus, **tables):
    return Corpus.of(**corpus.tables() | tables)


def hidden(corpus):
    return changed(corpus, authorships=corpus.authorships.drop("ids", "author_id"))


def judged_by_ids(paths, scheme):
    corpus = build(read(paths)).corpus
    ids = corpus.authorships.select(*BYLINE, truth="ids").explode("truth")
    truth = ids.filter(pl.col("truth").str.starts_with(scheme)).group_by(BYLINE).min()
    return hidden(corpus), truth


def vis():
    """Names as IEEE Xplore gives them, judged by DBLP's people where both bylines are as long."""
    corpus = build(read(inputs("VIS"))).corpus
    path = real_data() / "corpora/vispub/1990-2023/DedupedAuthors-Papers-Position-Affiliation.csv"
    rows = pl.read_csv(path).select(
        doi=pl.col("Paper DOI").str.to_lowercase(),
        position=pl.col("PositionNumber").cast(pl.UInt32),
        truth="Author Names",
        affiliation="Affiliation",
    )
    rows = rows.join(corpus.records.select("doi", "doc_id"), on="doi")
    lengths = corpus.authorships.group_by("doc_id").len()
    rows = rows.with_columns(len=pl.len().over("doc_id")).join(lengths, on=["doc_id", "len"])
    return hidden(changed(corpus, affiliations=rows)), rows.select(*BYLINE, "truth")


def synthetic(documents):
    corpus = generate(documents).corpus()
    return hidden(corpus), corpus.authorships.select(*BYLINE, truth="author_id")


def collections():
    for name, (path, scheme) in JUDGED.items():
        yield name, *judged_by_ids([real_data() / "exports" / path], scheme)
    yield "VIS", *vis()
    yield "OpenAlex demo", *judged_by_ids(demo_files(), "openalex:")
    yield "Synthetic, 50,000", *synthetic(50_000)


def b_cubed(bylines, found):
    """F1 of the mean precision and mean recall of each byline's group."""
    right = pl.len().over(found, "truth")
    precision, recall = bylines.select(
        (right / pl.len().over(group)).mean().alias(group) for group in (found, "truth")
    ).row(0)
    return 2 * precision * recall / (precision + recall)


def scores(corpus, truth):
    """The number of judged bylines, and F1 for bibclust, full names, and surname with initial."""
    bylines = identify(corpus).authorships.join(truth, on=BYLINE)
    bylines = bylines.hstack(parse(bylines["name"])).with_columns(
        full=fold(pl.col("name")).str.replace_all(r"\W", ""),
        initial=pl.col("surname") + "," + pl.col("given").str.head(1),
    )
    return bylines.height, *(b_cubed(bylines, name) for name in ("author_id", "full", "initial"))


def speeds():
    archaeology = build(read(inputs("WoS archaeology"))).corpus
    yield "WoS archaeology", timed(lambda: identify(archaeology), 3)[0]
    # The earlier corpus lacks the bylines of the last 1% of records, and the works only they cite.
    kept = archaeology.record_count * 99 // 100
    citations = archaeology.citations.filter(pl.col("citing_id") < kept)
    is_known = pl.col("doc_id").is_in(citations["cited_id"].implode())
    earlier = changed(
        archaeology,
        authorships=archaeology.authorships.filter(pl.col("doc_id") < kept),
        citations=citations,
        documents=archaeology.documents.with_columns(pl.when(is_known).then("first_author")),
    )
    previous = identify(earlier)
    yield (
        "WoS archaeology, 1% added",
        timed(lambda: identify_again(archaeology, [], previous), 3)[0],
    )
    for documents in (100_000, 1_000_000):
        corpus, _ = synthetic(documents)
        yield f"Synthetic, {documents:,}", timed(lambda corpus=corpus: identify(corpus))[0]


if __name__ == "__main__":
    print_table(
        "B-cubed F1 with identifiers hidden",
        ["Collection", "Bylines judged", "bibclust", "Full name", "Surname and initial"],
        ((name, *scores(corpus, truth)) for name, corpus, truth in collections()),
    )
    print_table("Identifying people", ["Collection", "Seconds"], speeds())
