"""The report's lists of leading papers, venues and keywords."""

from collections.abc import Iterator

from bibclust.analyses.analysis import Analysis, Section
from bibclust.analyses.overview.leaders import overview
from bibclust.analyses.records.description import as_html, describe
from bibclust.analyses.study import Study
from bibclust.export.report import Html, table, tag

_ROWS = 15


def _section(study: Study) -> Iterator[Html]:
    leading = overview(study)
    for title, ranked in ("papers", leading.papers), ("other works", leading.references):
        first = describe(study.corpus, ranked.head(_ROWS))
        rows = [(as_html(r), r["local_citations"], r["times_cited"]) for r in first.to_dicts()]
        caption = f"The first {len(rows)}, by citations from this collection."
        if ranked is leading.papers or first["name"].count():  # bare ids tell a reader nothing
            yield table(
                f"Most cited {title}", caption, ["Work", "Cited here", "Cited anywhere"], rows
            )
    tallies = [
        table(f"{heading}s", "The most frequent.", [heading, "Papers"], rows.head(_ROWS).rows())
        for heading, rows in (("Venue", leading.venues), ("Keyword", leading.keywords))
    ]
    if any(tallies):
        yield tag("div", *tallies, kind="pair")


ANALYSIS = Analysis("Overview", [], Section("Papers", _section))
