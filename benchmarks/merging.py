"""Merging one search as Web of Science and Scopus export it, judged by the DOIs they share.

Run with `python -m benchmarks.merging`.
"""

from dataclasses import replace

import polars as pl

from benchmarks.harness import print_table, real_data, timed
from bibclust.ingest.batch import Batch
from bibclust.ingest.build import build
from bibclust.ingest.readers import read

SEARCHES = {
    "data-science-education": (["wos.txt"], ["scopus.csv.gz"]),
    "mcda": (["mcda_wos.bib"], ["mcda_scopus.bib.gz"]),
    "asm": (["savedrecs.txt"], ["scopus_export.csv.gz"]),
    "regtech": (["wos-1.txt.zip", "wos-2.txt.zip"], ["scopus-2016-2025.csv.zip"]),
    "bibexpy": (["savedrecs.txt.gz"], ["scopus.csv.gz"]),
}
FULL_LISTS = ["data-science-education", "mcda"]
"""In the others, Scopus cut each list off at about ten references, or gave none."""


FACTS = ["key", "doi", "first_page", "last_page"]


def without_references(batch):
    return replace(batch, references=batch.references.clear())


def doc_ids(ingested, batch):
    """The batch's records, by `key` and `doi`, with the `work` that each became."""
    versions = ingested.state["versions"].select("key", work="doc_id").unique()
    return batch.records.select(*FACTS).unique().join(versions, on="key")


def by_bibclust(wos, scopus, hide):
    hidden = replace(scopus, records=scopus.records.with_columns(doi=pl.lit(None, pl.String)))
    ingested = build(without_references(Batch.concat([wos, hidden if hide else scopus])))
    return doc_ids(ingested, wos), doc_ids(ingested, scopus)


def by_plain_key(wos, scopus):
    """The letters and digits of the title, with the year."""
    title = pl.col("title").str.to_lowercase().str.replace_all("[^a-z0-9]", "")
    work = pl.format("{}{}", title, "year")
    return [batch.records.select(*FACTS, work=work).unique() for batch in (wos, scopus)]


def merges(left, right):
    """Shared DOIs; those merged; merges of different DOIs; and those not on the same pages."""
    shared = left.join(right, on="doi")
    found = shared.filter(pl.col("work") == pl.col("work_right"))
    doubtful = left.join(right, on="work").filter(pl.col("doi") != pl.col("doi_right"))
    on_same_pages = doubtful.filter(pl.col(n) == pl.col(f"{n}_right") for n in FACTS[2:])
    wrong = doubtful.height - on_same_pages.height
    return shared["doi"].n_unique(), found["doi"].n_unique(), doubtful.height, wrong


def links_from(side, wos, scopus):
    """The links between records, by their keys, when only one side brings its references."""
    batches = [batch if batch is side else without_references(batch) for batch in (wos, scopus)]
    corpus = build(Batch.concat(batches)).corpus
    counts = corpus.citations.group_by("citing_id").len()
    return corpus.citations.filter(pl.col("cited_id") < corpus.record_count), counts


def reference_lists(wos, scopus):
    """For papers with a list in both databases: agreement on links, and the lengths of lists."""
    (one, one_counts), (other, other_counts) = (links_from(s, wos, scopus) for s in (wos, scopus))
    merged = build(Batch.concat([wos, scopus])).corpus.citations.group_by("citing_id").len("merged")
    both = one_counts.join(other_counts, on="citing_id").join(merged, on="citing_id")
    one, other = (set(t.join(both, on="citing_id", how="semi").rows()) for t in (one, other))
    longer = both.select(pl.max_horizontal("len", "len_right").sum()).item()
    return [
        both.height,
        len(one | other),
        2 * len(one & other) / max(1, len(one) + len(other)),
        both["merged"].sum() / longer,
        (both["len"].sum() + both["len_right"].sum()) / longer,
    ]


def editorials(count):
    """Two databases' versions of `count` editorials of one title, all by one surname."""
    number = pl.int_range(2 * count, eager=True)
    work, source = number % count, (number < count).replace_strict({True: "wos", False: "scopus"})
    records = pl.DataFrame(
        {
            "row": number,
            "source": source,
            "key": number.cast(pl.String),
            "title": "Editorial",
            "venue": "Journal of Editing",
            "year": 1950 + work % 70,
            "volume": 1 + work % 70,
            "first_page": 2 + work // 70,
        }
    )
    cited = pl.format("Wang Y, {}, J EDIT, V{}, P{}", "year", "volume", "first_page")
    return Batch.of(
        records=records,
        authors=records.select("row", position=1, name=pl.lit("Wang, Y")),
        references=records.select("row", grammar=pl.lit("wos"), text=cited.reverse()),
    )


def main():
    folder = real_data() / "exports" / "same-topic"
    records, lists = [], []
    for name, exports in SEARCHES.items():
        wos, scopus = (read([folder / name / file for file in files]) for files in exports)
        shared, *found = merges(*by_bibclust(wos, scopus, hide=False))
        hidden = merges(*by_bibclust(wos, scopus, hide=True))[1:]
        plain = merges(*by_plain_key(wos, scopus))[1:]
        records.append([name, shared, *(" / ".join(map(str, m)) for m in (found, hidden, plain))])
        if name in FULL_LISTS:
            lists.append([name, *reference_lists(wos, scopus)])
    header = ["Search", "Shared DOIs", "bibclust", "With Scopus DOIs hidden", "By title and year"]
    print_table("Merged / merged though DOIs differ / of those, on other pages", header, records)
    header = ["Search", "Papers", "Links to records", "F1 between the two lists' links"]
    header += ["Merged list / longer list", "Both lists / longer list"]
    print_table("Reference lists of papers in both databases", header, lists)
    rows = []
    for count in (10_000, 100_000):
        batch = editorials(count)
        seconds, ingested = timed(lambda batch=batch: build(batch))
        rows.append(
            [count, ingested.account.records_kept, ingested.account.linked_to_records, seconds]
        )
    print_table("One title and one surname", ["Editorials", "Records", "Links", "Seconds"], rows)


if __name__ == "__main__":
    main()
