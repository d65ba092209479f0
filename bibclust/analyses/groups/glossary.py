"""The heading and the definition of each column of a comparison."""

from dataclasses import dataclass
from typing import Literal

from bibclust.analyses.authors.impact import LEAST_REFERENCE_SET
from bibclust.analyses.groups import inference


@dataclass(frozen=True)
class GlossaryEntry:
    heading: str
    definition: str | None = None
    kind: Literal["plain", "count", "decimal", "share", "p"] = "plain"


_INTERVAL = (
    f"The 95% interval from {inference.BOOTSTRAP_SAMPLES:,} bootstrap samples (the normal formula "
    f"past {inference.MOST_RESAMPLED:,} values). It shows how much the figure depends on single "
    f"papers or persons. Empty with fewer than {inference.LEAST_VALUES} values, or only equal ones."
)
_HEADINGS = {
    "group": "Group",
    "is_control": "Control",
    "name": "Name",
    "author": "Author in the collection",
    "author_id": "Author id",
    "author_ids": "Author ids",
    "how": "How, or what to do",
    "is_taken": "Counted",
    "first_year": "First year",
    "last_year": "Last year",
    "institution": "Institution",
    "spelling": "Spelling",
    "title": "Title",
    "first_author": "First author",
    "year": "Year",
    "venue": "Venue",
    "doi": "DOI",
    "key": "Source's id",
    "cluster_id": "Cluster id",
    "label": "Cluster",
    "area": "Area",
    "concept": "Concept",
    "measure": "Measure",
    "in_author_cluster": "In an author cluster",
}

COLUMNS: dict[str, GlossaryEntry] = {
    name: GlossaryEntry(heading) for name, heading in _HEADINGS.items()
} | {
    "persons": GlossaryEntry(
        "Persons", "Everyone in the group, with or without a paper in the collection.", "count"
    ),
    "papers_per_person": GlossaryEntry(
        "Papers per person",
        "The mean of the persons' own numbers of papers in the collection, zeros included. "
        "A paper by two members counts for each of them.",
        "decimal",
    ),
    "papers_per_person_low": GlossaryEntry("Per person, low", None, "decimal"),
    "papers_per_person_high": GlossaryEntry("Per person, high", None, "decimal"),
    "share_authors": GlossaryEntry(
        "Authors in the collection", "The share of all persons who have a paper in it.", "share"
    ),
    "share_in_clusters": GlossaryEntry(
        "In an author cluster",
        "The share of all persons who wrote two or more items of one finest-level cluster.",
        "share",
    ),
    "persons_in_clusters": GlossaryEntry("Persons in a cluster", None, "count"),
    "share_uncited": GlossaryEntry(
        "No outside citations",
        "The share with no outside citations, among the persons whose count is known.",
        "share",
    ),
    "share_over_30": GlossaryEntry(
        "Over 30 outside citations",
        "The share with more than 30 outside citations, among the persons whose count is known.",
        "share",
    ),
    "outside_known": GlossaryEntry(
        "Outside count known", "The number of persons behind the two outside shares.", "count"
    ),
    "outside_source": GlossaryEntry(
        "Outside count from",
        '"roster": the column that you supplied. "records": the sum of the counts that the '
        "database gives for the person's papers in this collection.",
    ),
    "outside_citations": GlossaryEntry("Person's outside citations", None, "count"),
    "status": GlossaryEntry(
        "Status",
        '"matched": found among the authors. "ambiguous": the name alone does not decide, so no '
        'papers are counted until you settle it. "absent": no author fits.',
    ),
    "ambiguous": GlossaryEntry("Ambiguous names", None, "count"),
    "absent": GlossaryEntry("Absent names", None, "count"),
    "papers": GlossaryEntry("Papers", None, "count"),
    "cited_works": GlossaryEntry(
        "Cited works",
        "Works without a record whose first author is the person. Counted only on request.",
        "count",
    ),
    "distinct_papers": GlossaryEntry(
        "Distinct papers",
        "The group's papers, each once, however many members wrote it. All citation figures of a "
        "group are over these papers.",
        "count",
    ),
    "summed_papers": GlossaryEntry(
        "Sum over persons",
        "What adding up the persons' papers gives. It counts joint papers several times.",
        "count",
    ),
    "fractional_papers": GlossaryEntry(
        "Fractional papers",
        "Each of a paper's n authors has 1/n of it. For institutions and countries that part is "
        "split over the author's addresses.",
        "decimal",
    ),
    "fraction": GlossaryEntry("Group's part of the byline", None, "share"),
    "author_count": GlossaryEntry("Authors", None, "count"),
    "local_citations": GlossaryEntry(
        "Local citations", "Citations from the records of this collection.", "count"
    ),
    "local_citations_without_self": GlossaryEntry(
        "Local, without self",
        "Local citations, less those from a paper that shares an author with the cited one.",
        "count",
    ),
    "global_citations": GlossaryEntry(
        "Outside citations",
        "The database's count of citations from anywhere; the highest, if several give one. "
        "Empty if unknown.",
        "count",
    ),
    "papers_with_global_citations": GlossaryEntry("Papers with an outside count", None, "count"),
    "h_index": GlossaryEntry(
        "h (local)",
        "The largest h such that h papers have h or more local citations each.",
        "count",
    ),
    "g_index": GlossaryEntry(
        "g (local)",
        "The largest g such that the g most cited papers have g² or more local citations in all. "
        "It is at most the number of papers.",
        "count",
    ),
    "global_h_index": GlossaryEntry("h (outside)", "The h-index by outside citations.", "count"),
    "global_g_index": GlossaryEntry("g (outside)", None, "count"),
    "ncs": GlossaryEntry(
        "NCS",
        "Normalised citation score: a paper's citations over the mean of its reference set.",
        "decimal",
    ),
    "reference_size": GlossaryEntry(
        "Reference set",
        "The number of papers with which a paper is compared: those of its year in its finest "
        f"cluster that has at least {LEAST_REFERENCE_SET}, or else in the whole collection.",
        "count",
    ),
    "mncs": GlossaryEntry(
        "MNCS",
        "Mean normalised citation score: the mean NCS of the papers. About 1 is average for this "
        "collection. It is not a comparison with the world.",
        "decimal",
    ),
    "mncs_low": GlossaryEntry("MNCS, low", _INTERVAL, "decimal"),
    "mncs_high": GlossaryEntry("MNCS, high", None, "decimal"),
    "top10": GlossaryEntry("In top 10%", None, "share"),
    "top10_share": GlossaryEntry(
        "Top 10% share",
        "The share of the papers that are in the most cited tenth of their reference set. Papers "
        "tied at the threshold count in part. About 10% is average for this collection.",
        "share",
    ),
    "top10_low": GlossaryEntry("Top 10%, low", None, "share"),
    "top10_high": GlossaryEntry("Top 10%, high", None, "share"),
    "value": GlossaryEntry("Group's mean", None, "decimal"),
    "control_value": GlossaryEntry("Control's mean", None, "decimal"),
    "compared": GlossaryEntry(
        "Compared",
        "The persons or papers in a test. Papers of both the group and the control are left out.",
        "count",
    ),
    "control_compared": GlossaryEntry("Compared in control", None, "count"),
    "p_value": GlossaryEntry(
        "p",
        f"How often {inference.PERMUTATIONS:,} random reshuffles of the group and the control gave "
        "a difference at least as large, either way. Co-authors are not independent, so take a p "
        "near 0.05 as weak evidence.",
        "p",
    ),
    "p_adjusted": GlossaryEntry(
        "p, adjusted", "The p-value after Holm's correction for the number of groups.", "p"
    ),
    "level": GlossaryEntry("Level", "The level of a cluster; 0 is the finest."),
    "share": GlossaryEntry("Share of group's papers", None, "share"),
    "specialisation": GlossaryEntry(
        "Specialisation",
        "The group's share of papers in a cluster or area, over the collection's share there. "
        "At 2 the group is twice as active there as the collection is.",
        "decimal",
    ),
    "source": GlossaryEntry("From"),
    "target": GlossaryEntry("To"),
    "shared_papers": GlossaryEntry(
        "Shared papers",
        "Papers that belong to both groups, also through one person who is in both.",
        "count",
    ),
    "citations": GlossaryEntry(
        "Citations", "Citations from the papers of one group to those of another.", "count"
    ),
}
