"""Fig. 7's question on real data: how do IEEE VIS award winners differ from other VIS authors?

The roster has DBLP's names, and the collection the names as the publisher printed them. The places
of each person on the bylines are known, which shows whether a name was matched rightly.
"""

import polars as pl

import bibclust
from benchmarks.collections import scratch_copy
from benchmarks.harness import print_table, real_data, work_folder

AWARDS = {"BP": "Best paper", "HM": "Honourable mention", "TT": "Test of time"}


def true_bylines(project):
    """DBLP's `name` for each `doi`, with the `author_id` that the project has in that place."""
    path = real_data() / "corpora/vispub/1990-2023/DedupedAuthors-Papers-Position-Affiliation.csv"
    truth = pl.read_csv(path).select(
        doi=pl.col("Paper DOI").str.to_lowercase(),
        name="Author Names",
        position=pl.col("PositionNumber").cast(pl.UInt32),
    )
    places = project.authorships.join(project.corpus.records, on="doc_id")
    return truth.join(places.select("doi", "position", "author_id"), on=["doi", "position"])


def compare(project, people, name, **options):
    path = work_folder() / f"{name}.csv"
    people.select("group", "name").unique().sort("group", "name").write_csv(path)
    return project.groups(path, **options)


def judged(matches, truth):
    """The matches, with each person's commonest author and whether the match is any of theirs."""
    own = truth.group_by("name").agg(own="author_id", commonest=pl.col("author_id").mode().min())
    is_right = pl.col("own").list.set_intersection("author_ids").list.len() > 0
    return matches.unique("name").join(own, on="name").with_columns(is_right=is_right)


def account(label, names):
    counts = [names.filter(status=status).height for status in ("matched", "ambiguous", "absent")]
    return [label, names.height, *counts, f"{names['is_right'].sum() / counts[0]:.1%}"]


def print_study(comparison):
    tests = comparison.tests.pivot("measure", index="group", values="p_adjusted")
    print_table(
        "Persons",
        [
            "Group",
            "Persons",
            "Papers per person",
            "Authors",
            "In an author cluster",
            "Uncited",
            "Over 30",
        ],
        [
            [
                *(row["group"], row["persons"], f"{row['papers_per_person']:.2f}"),
                f"{row['share_authors']:.0%}",
                f"{row['share_in_clusters']:.0%} ({row['persons_in_clusters']})",
                *(f"{row[share]:.0%}" for share in ("share_uncited", "share_over_30")),
            ]
            for row in comparison.summary.iter_rows(named=True)
        ],
    )
    table = comparison.summary.join(
        tests, on="group", how="left", suffix="_p", maintain_order="left"
    )
    print_table(
        "Papers",
        ["Group", "Distinct papers", "Sum over persons", "MNCS", "Top 10%", "p, papers", "p, MNCS"],
        [
            [
                *(row["group"], row["distinct_papers"], row["summed_papers"]),
                "{mncs:.2f} ({mncs_low:.2f}–{mncs_high:.2f})".format(**row),
                "{top10_share:.1%} ({top10_low:.1%}–{top10_high:.1%})".format(**row),
                *(row["papers_per_person_p"], row["mncs_p"]),
            ]
            for row in table.iter_rows(named=True)
        ],
    )


def main():
    awards = pl.read_csv(real_data() / "corpora/vispub/1990-2023/awardedPapers.csv").select(
        doi=pl.col("DOI").str.to_lowercase(), group=pl.col("Award").str.extract_all("[A-Z]+")
    )
    awards = awards.explode("group").with_columns(
        pl.col("group").replace_strict(AWARDS, default=None)
    )
    with scratch_copy("vis") as folder:
        project = bibclust.load(folder)
        truth = true_bylines(project)
        everyone = compare(project, truth.with_columns(group=pl.lit("All")), "all", control_size=0)
        winners = truth.join(awards.drop_nulls(), on="doi")
        names = judged(compare(project, winners, "vis-awards").matches, truth)
        print_table(
            "Names",
            ["Roster", "Names", "Matched", "Ambiguous", "Absent", "Matches that are right"],
            [
                account("Award winners", names),
                account("All authors", judged(everyone.matches, truth)),
            ],
        )
        # Settling one name can raise a doubt about another.
        while (wrong := names.filter(~pl.col("is_right"))).height:
            for name, author in wrong.select("name", "commonest").rows():
                project.settle(name, author)
            names = judged(project.comparison().matches, truth)
        print_study(project.comparison())
        project.write_workbook(work_folder() / "vis-awards.xlsx")


if __name__ == "__main__":
    main()
