"""Author statistics and group comparisons, timed against clustering the same collection.

Clustering is timed without text, which is its quickest form.
"""

import polars as pl

import bibclust
from benchmarks.collections import scratch_copy
from benchmarks.harness import print_table, timed, work_folder
from bibclust.analyses.authors.author_statistics import author_statistics
from bibclust.analyses.authors.coauthors import coauthorship
from bibclust.cluster.methods import cluster
from bibclust.cluster.settings import Settings
from bibclust.core.corpus import Corpus
from bibclust.datasets.synthetic import generate
from bibclust.project.jobs import building


def against_clustering(label, corpus):
    clustering_seconds, clustering = timed(lambda: cluster(corpus, Settings(text=False)))
    study = building.empty().changed(corpus.tables() | vars(clustering.tree))
    seconds, authors = timed(lambda: author_statistics(study))
    links, _ = timed(lambda: coauthorship(study))
    return [label, authors.height, clustering_seconds, seconds, seconds / clustering_seconds, links]


def with_long_bylines(corpus, length):
    """The corpus with `length` more authors on each of a hundred papers."""
    people = corpus.authorships["author_id"].max() + 1
    extra = pl.select(row=pl.int_range(100 * length)).select(
        doc_id=pl.col("row") // length * 97,
        position=pl.col("row") % length + 100,
        author_id=pl.col("row") * 7 % people,
    )
    bylines = pl.concat([corpus.authorships, extra], how="diagonal_relaxed")
    bylines = bylines.unique(["doc_id", "author_id"]).sort("doc_id", "position")
    return Corpus.of(**corpus.tables() | {"authorships": bylines})


def first_uses(project):
    """Seconds for each job on a project that has done only the jobs before it."""
    roster = work_folder() / "roster.csv"
    people = project.corpus.authors.sample(1000, seed=0).with_row_index()
    people.select("name", group=pl.format("Group {}", pl.col("index") % 20)).write_csv(roster)
    jobs = {
        "Author statistics, read and stored": lambda: project.authors,
        "The busiest author's profile": lambda: project.author(project.authors["papers"].arg_max()),
        "12 institutions": lambda: project.groups(by="institutions"),
        "12 countries": lambda: project.groups(by="countries"),
        "A roster of 1,000 in 20 groups": lambda: project.groups(roster),
        "The same, with another seed": lambda: project.groups(roster, seed=1),
        "Its workbook, once the taxonomy is mapped": lambda: project.export_bytes(
            "workbook", "w.xlsx"
        ),
    }
    project.mapping()
    return {name: timed(job)[0] for name, job in jobs.items()}


def main():
    against_clustering("To load the kernels", generate(500).corpus())
    tenth = generate(100_000).corpus()
    rows = [against_clustering("100,000 records", tenth)]
    rows += [
        against_clustering(
            f"The same, 100 with {length:,} authors", with_long_bylines(tenth, length)
        )
        for length in (500, 5000)
    ]
    times = []
    for name in ("archaeology", "million"):
        with scratch_copy(name) as folder:
            project = bibclust.load(folder)
            times.append(first_uses(project))
            if name == "million":
                rows.append(against_clustering("1,000,000 records", project.corpus))
    header = [
        "Collection",
        "Authors",
        "Clustering, s",
        "Statistics, s",
        "Ratio",
        "Co-author links, s",
    ]
    print_table("Statistics for all authors", header, rows)
    print_table(
        "First use, in seconds",
        ["Job", "18,000 records", "1,000,000 records"],
        [[job, *(column[job] for column in times)] for job in times[0]],
    )


if __name__ == "__main__":
    main()
