"""References of Web of Science with their DOIs hidden, judged by those DOIs; and speed.

Run with `python -m benchmarks.references`.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from benchmarks.harness import print_table, real_data, timed
from bibclust.ingest.batch import Batch
from bibclust.ingest.build import build, extend
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import read
from bibclust.ingest.records.merging import merge
from bibclust.ingest.references.linking import link
from bibclust.ingest.references.mentions import CitedTexts

COLLECTIONS = {
    "archaeology": ["collections/wos-archaeology"],
    "social networks": ["collections/wos-tab-social-networks"],
    "informetrics": ["wos-txt/andreas-thor-savedrecs_JOI1.txt.gz"],
    "patterned media": ["wos-txt/coreofscience-bit-pattern-savedrecs.txt.gz"],
    "bibexpy": ["same-topic/bibexpy/savedrecs.txt.gz"],
    "regtech": ["same-topic/regtech/wos-1.txt.zip", "same-topic/regtech/wos-2.txt.zip"],
    "state machines": ["same-topic/asm/savedrecs.txt"],
}


def hidden(batch):
    """The batch without the DOIs of its references, and the references that had one."""
    halves = pl.col("text").str.splitn(", DOI ", 2).struct.rename_fields(["text", "doi"])
    split = batch.references.select("row", "grammar", halves.struct.unnest())
    dois = pl.col("doi").str.split(", ").list.eval(clean_doi(pl.element()).drop_nulls())
    judged = split.select("text", dois=dois).filter(pl.col("dois").list.len() > 0)
    return replace(batch, references=split.drop("doi")), judged


def by_bibclust(batch, texts):
    """Like its peers: the `work` of each `text`, and the `work` of each record's `doi`."""
    linked = link(merge(batch), batch, CitedTexts.of(batch))
    works = linked.variants.select("text", work="doc_id").drop_nulls()
    return works, linked.documents.filter("is_record").select("doi", work="doc_id")


def as_cited(batch):
    """Each record's DOI, with the record written as Web of Science would cite it."""
    first = batch.authors.filter(pl.col("position") == 1)
    name = pl.col("name").str.splitn(", ", 2)
    initials = name.struct[1].str.replace_all(r"[^\p{Lu}]", "")
    return batch.records.join(first, on="row", how="left").select(
        "doi",
        text=pl.concat_str(
            pl.concat_str(name.struct[0], initials, separator=" ", ignore_nulls=True),
            "year",
            pl.coalesce("venue_short", "title"),
            "V" + pl.col("volume"),
            "P" + pl.col("first_page"),
            separator=", ",
            ignore_nulls=True,
        ),
    )


def by_plain_key(batch, texts):
    """VOSviewer's key: surname, initial, year, volume and page; without a volume, the source."""
    text = pl.col("text").str.to_lowercase()
    name = text.str.extract(r"^(.*?), \d{4}").str.replace_all(r"[^\w ]", "")
    volume = text.str.extract(r", v(\d[^,]*)")
    work = pl.concat_str(
        pl.coalesce(name.str.extract(r"^(.+? \w)\w?\w?(?: \w)*$"), name).str.replace_all(" ", ""),
        text.str.extract(r"(\d{4}),"),
        pl.coalesce(
            volume, text.str.extract(r"\d{4}, (.*)").str.replace_all(r"\W", "").str.head(3)
        ),
        text.str.extract(r", p(\w?\d+)$"),
        separator="|",
        ignore_nulls=True,
    )
    return texts.with_columns(work=work), as_cited(batch).select("doi", work=work)


def by_metaknowledge(batch, texts):
    from metaknowledge import Citation

    work = pl.col("text").map_elements(lambda text: Citation(text).ID(), pl.String)
    return texts.with_columns(work=work), as_cited(batch).select("doi", work=work)


def outcomes(judged, works, records):
    """Each judged reference with the DOIs of the records it was `linked` to, and if it `is_due`."""
    linked = records.group_by("work").agg(linked=pl.col("doi").drop_nulls())
    known = records["doi"].drop_nulls().implode()
    table = judged.join(works, on="text", how="left").join(linked, on="work", how="left")
    return table.with_columns(
        is_due=pl.col("dois").list.eval(pl.element().is_in(known)).list.any(),
        right=pl.col("dois").list.set_intersection("linked").list.len().fill_null(0).clip(0, 1),
        # A link to a record without a DOI cannot be judged.
        made=pl.col("linked").list.n_unique().fill_null(0),
    )


def scores(table):
    """Precision and recall, in per cent, of links to records and then of grouping (B-cubed)."""
    links = table.select(pl.sum("right") / pl.sum("made"), r=pl.sum("right") / pl.sum("is_due"))
    single = table.filter(pl.col("dois").list.n_unique() == 1, pl.col("work").is_not_null())
    shared = pl.len().over("work", "doi")
    groups = single.with_columns(doi=pl.col("dois").list.first()).select(
        (shared / pl.len().over(name)).mean().alias(name) for name in ("work", "doi")
    )
    return [(100 * p, 100 * r) for p, r in (links.row(0), groups.row(0))]


def cells(table):
    return [f"{precision:.2f} / {recall:.2f}" for precision, recall in scores(table)]


def accuracy(batches):
    methods = {
        "bibclust": by_bibclust,
        "Plain key": by_plain_key,
        "metaknowledge": by_metaknowledge,
    }
    links, groups = [], []
    for name, whole in batches.items():
        batch, judged = hidden(whole)
        texts = judged.select("text").unique()
        tables = [outcomes(judged, *resolve(batch, texts)) for resolve in methods.values()]
        paged = tables[0].filter(pl.col("text").str.contains(r", V[^,]+, [Pp][^,]+$"))
        linking, grouping = zip(*map(cells, tables), strict=True)
        links.append([name, tables[0]["is_due"].sum(), *linking, cells(paged)[0]])
        groups.append([name, *grouping])
    header = ["Collection", "Links due", *methods, "bibclust, references with a page"]
    print_table("DOIs hidden: links to records, precision / recall (%)", header, links)
    print_table("DOIs hidden: grouping of variants", ["Collection", *methods], groups)


def speed(archaeology, small):
    seconds, whole = timed(lambda: build(archaeology), 2)
    rows = [["archaeology", whole.account.references_read, seconds]]
    is_late = archaeology.records["row"] % 100 == 0
    before, late = build(archaeology.filter(~is_late)), archaeology.filter(is_late)
    seconds, _ = timed(lambda: extend(before.corpus, before.state, late), 2)
    rows.append(["adding its last 1%", late.references.height, seconds])
    rows.append(["500 records", small.references.height, timed(lambda: build(small), 3)[0]])
    random = np.random.default_rng(0)
    ends = {
        "citing": np.arange(10**7) // 10,
        "cited": (random.random(10**7) ** 3 * 1e6).astype(int),
    }
    edges = Batch.of(links=pl.DataFrame(ends))
    rows.append(["edge list of 1M nodes", 10**7, timed(lambda: build(edges))[0]])
    print_table("Merging and resolving", ["Input", "References", "Seconds"], rows)


def main():
    exports = real_data() / "exports"
    batches = {name: read([exports / p for p in paths]) for name, paths in COLLECTIONS.items()}
    accuracy(batches)
    speed(batches["archaeology"], batches["informetrics"])


if __name__ == "__main__":
    main()
