"""What the HTML report says of a project. Every list that is cut short says so."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from bibclust.analyses.authors.impact import BASIS_WORDS
from bibclust.analyses.groups.glossary import COLUMNS
from bibclust.export.report import Html, Report, chart, table, tag
from bibclust.project.figures.taxonomy import MOST_DOTS

if TYPE_CHECKING:
    from bibclust.project import Project

_ROWS = 15
_MOST_CLUSTERS = 600
_MOST_GROUPS = 50
_CITED = ["Cited here", "Cited anywhere"]
_GROUP_COLUMNS = (
    "group persons papers_per_person distinct_papers h_index mncs mncs_low mncs_high top10_share"
)


def report(project: "Project", name: str | None = None, mapping: str | None = None) -> Report:
    """`name` picks the comparison of groups, and `mapping` the taxonomy."""
    info = project.info()
    years = dict.fromkeys(str(info[end]) for end in ("first_year", "last_year") if info[end])
    numbers = {
        "Papers": f"{info['records']:,}",
        "Years": "–".join(years),
        "Authors": info["authors"],
        "Citations made": info["citations"],
        "Between the papers": info["citations_to_records"],
        "Finest clusters": project.clusters.filter(level=0).height,
    }
    sections = {
        "Topics": _topics(project),
        "Trends": _trends(project),
        "Taxonomy": _taxonomy(project, mapping),
        "Papers": _papers(project),
        "Authors": _authors(project),
        "Groups": _groups(project, name),
        "Method": _method(project),
    }
    title = project.path.resolve().name if project.path else "Collection"
    lead = "The topics, papers and people of one collection, from its citations and its words."
    return Report(title, lead, numbers, {key: list(parts) for key, parts in sections.items()})


def _topics(project: "Project") -> Iterator[Html]:
    if project.clusters.is_empty():
        return
    caption = "Related papers lie close together. Colours are clusters; the axes have no meaning."
    yield chart("The map", caption, project.figure("map"))
    yield chart("Main topics", "A tile's area is its number of papers.", project.figure("tree"))
    clusters = project.table("clusters")
    shown = clusters.sort("level", "size", descending=True, maintain_order=True)
    shown = shown.head(_MOST_CLUSTERS)
    caption = "Open a cluster for its most typical paper and its parts."
    if shown.height < clusters.height:
        caption += f" These are the {shown.height} broadest and largest of {clusters.height:,}."
    typical = project.describe(shown.select(doc_id="representative_id"))
    below: dict[int | None, list[Html]] = {}
    for row in reversed(shown.hstack(typical).to_dicts()):  # parts before their whole
        size = tag("small", row["size"], " papers" if row["size"] != 1 else " paper")
        item = tag(
            "details",
            tag("summary", size, row["label"]),
            tag("p", _paper(row), tag("small", f"Cluster {row['cluster_id']}")),
            *reversed(below.get(row["cluster_id"], [])),
        )
        below.setdefault(row["parent_id"], []).append(item)
    yield tag("div", tag("h3", "Clusters"), tag("p", caption, kind="note"), *reversed(below[None]))


def _trends(project: "Project") -> Iterator[Html]:
    if project.overview.years.height < 2:
        return
    yield chart("Papers per year", "By year of publication.", project.figure("years"))
    if project.clusters.height:
        caption = "A band for each of the largest clusters, as thick as its papers of that year."
        yield chart("Topics over time", caption, project.figure("trends"))
        caption = "Each cluster's share of recent papers. Pale bars may be chance."
        yield chart("Emerging and fading", caption, project.figure("growth"))


def _taxonomy(project: "Project", name: str | None) -> Iterator[Html]:
    if project.clusters.is_empty():
        return
    facts = project.mapping(name).summary()
    counts = "{placed:,} are placed, {straddling:,} straddle areas and {unplaced:,} are unplaced"
    yield tag(
        "p",
        f"The taxonomy is {facts['title']}. Of the finest clusters, ",
        counts.format(**facts),
        ".",
    )
    if facts["advice"]:
        yield tag("p", facts["advice"])
    caption = "A box is an area and a dot a cluster. Lines join the areas that a cluster straddles."
    if level := project.finest_level(MOST_DOTS):
        caption += f" The clusters are those of level {level}, since the finest are too many."
    picture = project.figure("taxonomy", name=name, level=level)
    yield chart("Clusters on the taxonomy", caption, picture)
    yield chart("Coverage", "Papers in the largest areas.", project.figure("coverage", name=name))


def _papers(project: "Project") -> Iterator[Html]:
    overview = project.overview
    for title, ranked in ("papers", overview.papers), ("other works", overview.references):
        first = project.describe(ranked.head(_ROWS))
        rows = [(_paper(r), r["local_citations"], r["times_cited"]) for r in first.to_dicts()]
        caption = f"The first {len(rows)}, by citations from this collection."
        if ranked is overview.papers or first["name"].count():  # bare ids tell a reader nothing
            yield table(f"Most cited {title}", caption, ["Work", *_CITED], rows)
    tallies = [
        table(f"{heading}s", "The most frequent.", [heading, "Papers"], rows.head(_ROWS).rows())
        for heading, rows in (("Venue", overview.venues), ("Keyword", overview.keywords))
    ]
    if any(tallies):
        yield tag("div", *tallies, kind="pair")


def _authors(project: "Project") -> Iterator[Html]:
    order = ["papers", "local_citations", "author_id"]
    first = project.authors.top_k(_ROWS, by=order, reverse=[False, False, True])
    rows = first.sort(order, descending=[True, True, False]).select(
        "name", "papers", "fractional_papers", "local_citations", "global_citations", "h_index"
    )
    caption = (
        f"The first {rows.height} of {project.authors.height:,}. Only this collection's papers "
        "count, and the h-index rests on its citations, self-citations included."
    )
    header = ["Author", "Papers", "Fractional", *_CITED, "h-index"]
    yield table("Authors with the most papers", caption, header, rows.rows())


def _groups(project: "Project", name: str | None) -> Iterator[Html]:
    comparison = project.comparison(name)
    summary = comparison.summary
    if summary.is_empty():
        return
    shown = summary.filter((pl.int_range(pl.len()) < _MOST_GROUPS) | pl.col("is_control"))
    rows = shown.select(_GROUP_COLUMNS.split()).with_columns(pl.col("top10_share") * 100)
    header = [
        COLUMNS[column].heading + " (%)" * (COLUMNS[column].kind == "share")
        for column in rows.columns
    ]
    caption = "MNCS is the mean normalised citation score, with its 95% interval."
    if shown.height < summary.height:
        caption += f" These are the first {shown.height} of {summary.height:,} groups."
    yield table(f"Comparison of {comparison.name}", caption, header, rows.rows())
    caption = "A score of 1 is this collection's average. The lines are 95% intervals."
    yield chart("Normalised impact", caption, project.figure("groups", name=name))
    caption = "Papers in the clusters where the groups publish most, shaded by the group's share."
    topics = project.figure("group-topics", name=name, level=project.main_level)
    yield chart("What the groups work on", caption, topics)
    yield from (tag("p", note, kind="note") for note in comparison.notes)


def _method(project: "Project") -> Iterator[Html]:
    info = project.info()
    settings = [f"{key} {value}" for key, value in info["parameters"].items() if value is not None]
    yield tag("p", f"Made with bibclust, with these settings: {'; '.join(settings)}.")
    yield tag(
        "p",
        "“Cited here” counts citations from this collection's papers, and “cited anywhere” is the "
        f"source's own count. Normalised scores rest on {BASIS_WORDS[project.impact_basis]}. They "
        "compare a paper with those of its cluster and year, or a broader set where that is small, "
        "so they are relative to this collection and not to the world. They inform a judgement of "
        "research and do not replace it.",
    )
    yield from (tag("p", advice) for advice in info["advice"])
    rows = [(file["name"], file["format"], file["records"]) for file in info["files"]]
    yield table("Sources", "Before duplicates were merged.", ["File", "Format", "Records"], rows)


def _paper(row: dict[str, Any]) -> Html:
    name = row["name"] or row["key"]
    facts = [str(row[part]) for part in ("first_author", "year", "venue") if row[part]]
    title = tag("a", name, href=row["url"]) if row["url"] else name
    return tag("span", title, tag("small", " · ".join(facts)))
