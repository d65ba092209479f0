"""The time to write exports, beside the libraries that a user would otherwise call."""

import io
from functools import partial

import bibtexparser
import polars as pl
import rispy
from bibtexparser.model import Entry, Field

import bibclust
from benchmarks import collections
from benchmarks.harness import print_table, timed
from bibclust.export import bibliography
from bibclust.export.tables import table_bytes

ROWS = 50_000
LARGE = [
    ("documents", "d.csv", {}),
    ("citations", "c.csv", {}),
    ("citations", "c.parquet", {}),
    ("documents", "d.xlsx", {}),
    ("bibliography", "b.ris", {}),
    ("bibliography", "b.bib", {}),
    ("document-network", "n.json", {"top": 10_000}),
    ("document-network", "n.graphml", {"top": 10_000}),
    ("document-network", "n.gexf", {"top": 10_000}),
]


def with_rispy(rows):
    names = {"venue": "secondary_title", "key": "id", "first_page": "start_page"}
    kept = rows.select(*names, "authors", "title", "year", "volume", "doi", "keywords", "abstract")
    entries = kept.rename(names).with_columns(type_of_reference=pl.lit("JOUR")).to_dicts()
    return rispy.dumps([{tag: value for tag, value in row.items() if value} for row in entries])


def with_bibtexparser(rows):
    kept = rows.select(
        *("key", "title", "year", "volume", "doi", "abstract"),
        pl.col("keywords").list.join("; "),
        author=pl.col("authors").list.join(" and "),
        journal="venue",
    )
    entries = [
        Entry("article", row.pop("key"), [Field(*pair) for pair in row.items() if pair[1]])
        for row in kept.to_dicts()
    ]
    uncopied = bibtexparser.middlewares.default_unparse_stack(allow_inplace_modification=True)
    return bibtexparser.write_string(bibtexparser.Library(entries), unparse_stack=uncopied)


def against_peers(project):
    table = project.table("documents").head(ROWS)
    rows = bibliography.entries(project.corpus, project.corpus.records.head(ROWS))
    pairs = {
        ("xlsx", "polars with XlsxWriter"): (
            lambda: table_bytes(table, "xlsx"),
            lambda: table.write_excel(io.BytesIO()),
        ),
        ("RIS", "rispy"): (
            lambda: bibliography.write_ris(rows, io.BytesIO()),
            lambda: with_rispy(rows),
        ),
        ("BibTeX", "bibtexparser"): (
            lambda: bibliography.write_bibtex(rows, io.BytesIO()),
            lambda: with_bibtexparser(rows),
        ),
    }
    for (kind, peer), writers in pairs.items():
        ours, theirs = (timed(write)[0] for write in writers)
        yield kind, ours, peer, theirs, round(theirs / ours, 1)


def at_scale(project):
    for what, name, options in LARGE:
        seconds, content = timed(partial(project.export_bytes, what, name, **options))
        flags = "".join(f" --{option} {value}" for option, value in options.items())
        yield what + flags, name[1:], seconds, len(content) / 1e6


def documents():
    """Each from a freshly opened project, whose layout and mapping are already stored."""
    with collections.scratch_copy("archaeology") as folder:
        bibclust.load(folder).groups(by="countries")
        bibclust.load(folder).export_bytes("report", "r.html")
        for what, name in ("report", "r.html"), ("workbook", "w.xlsx"):
            seconds, content = timed(partial(bibclust.load(folder).export_bytes, what, name))
            yield what, name[1:], seconds, len(content) / 1e6


if __name__ == "__main__":
    million = bibclust.load(collections.project("million"))
    header = ["Format", "Seconds", "Peer", "Peer's seconds", "Times faster"]
    print_table(f"Writing {ROWS:,} synthetic records", header, against_peers(million))
    header = ["WHAT", "Ending", "Seconds", "MB"]
    print_table("Exports of 1,000,000 synthetic records", header, at_scale(million))
    print_table("18,000 real records, with countries compared", header, documents())
