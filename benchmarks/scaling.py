"""Time and memory of `bibclust run` when the input grows tenfold, also in awkward shapes.

With --five-million, 500,000 against 5 million documents instead.
"""

import shutil
import sys

import polars as pl

from benchmarks.harness import bibclust, print_table, work_folder
from bibclust.datasets.synthetic import generate


def links_alone(count, folder):
    generate(count).write(folder, links_only=True)


def with_titles_and_authors(count, folder):
    generate(count).write(folder)


def with_abstracts(count, folder):
    generate(count, abstracts=True).write(folder)


def rewritten(count, folder, **columns):
    table, _ = generate(count).write(folder)
    pl.read_csv(table, infer_schema=False).with_columns(**columns).write_csv(table)


def a_work_cited_by_everything(count, folder):
    rewritten(count, folder, references=pl.lit("d0"))


def one_surname(count, folder):
    rewritten(count, folder, authors=pl.col("authors").str.replace_all(r"[^;,]+,", "Wang,"))


def thousands_of_authors_on_a_paper(count, folder):
    """Ten papers, each by as many people as a tenth of the records."""
    crowd = pl.col("authors").str.extract("^[^;]+", 0).head(count // 10).str.join("; ")
    authors = pl.when(pl.int_range(pl.len()) < 10).then(crowd).otherwise("authors")
    rewritten(count, folder, authors=authors)


def measure(shape, count, method="leiden"):
    folder = work_folder() / "scaling"
    shutil.rmtree(folder, ignore_errors=True)
    shape(count, folder / "in")
    usage = bibclust("run", folder / "in", "-o", folder / "project", "--method", method)
    shutil.rmtree(folder)
    return usage.seconds, usage.gigabytes


if __name__ == "__main__":
    awkward = (
        with_abstracts,
        a_work_cited_by_everything,
        one_surname,
        thousands_of_authors_on_a_paper,
    )
    cases = [(shape, 100_000, "leiden") for shape in (links_alone, *awkward)]
    cases += [(links_alone, 100_000, "single-pass"), (links_alone, 20_000, "cliques")]
    title = "Input"
    if "--five-million" in sys.argv:
        cases = [(shape, 500_000, "leiden") for shape in (links_alone, with_titles_and_authors)]
        title = "Large input"
    for method in {method for *_, method in cases}:  # compiles
        measure(with_titles_and_authors, 110_000 if method == "leiden" else 2000, method)
    rows = []
    for shape, count, method in cases:
        small, large = measure(shape, count, method), measure(shape, 10 * count, method)
        growth = [after / before for before, after in zip(small, large, strict=True)]
        name = shape.__name__.replace("_", " ").capitalize()
        rows.append(
            [name if method == "leiden" else f"{name}, {method}", count, *small, *large, *growth]
        )
    header = [title, "Documents", "s", "GB", "Tenfold s", "Tenfold GB", "Time ×", "Memory ×"]
    print_table("Growth", header, rows)
