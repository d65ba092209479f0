"""The report. Every list in it that is cut short says so."""

import inspect
from collections.abc import Iterator

from bibclust.analyses import registry
from bibclust.analyses.analysis import WEB_PAGE, Analysis, Output, Section
from bibclust.analyses.authors.impact import BASIS_WORDS, impact_basis
from bibclust.analyses.records.summary import info
from bibclust.analyses.study import Study
from bibclust.export.report import Html, Report, table, tag


def _report(study: Study, name: str | None = None, mapping: str | None = None) -> Report:
    """`name` picks the comparison of groups, and `mapping` the taxonomy."""
    facts, options = info(study), {"name": name, "mapping": mapping}
    years = dict.fromkeys(str(facts[end]) for end in ("first_year", "last_year") if facts[end])
    numbers = {
        "Papers": f"{facts['records']:,}",
        "Years": "–".join(years),
        "Authors": facts["authors"],
        "Citations made": facts["citations"],
        "Between the papers": facts["citations_to_records"],
        "Finest clusters": study.clusters.filter(level=0).height,
    }
    sections: dict[str, list[Html]] = {}
    for section in filter(None, (registry.analysis(each).section for each in registry.NAMES)):
        wanted = options.keys() & inspect.signature(section.build).parameters
        parts = section.build(study, **{option: options[option] for option in wanted})
        sections.setdefault(section.heading, []).extend(parts)
    lead = "The topics, papers and people of one collection, from its citations and its words."
    if study is not study.whole:
        lead += f" It covers only the records that fit {study.scope.description}."
    return Report(study.title, lead, numbers, sections)


def _method(study: Study) -> Iterator[Html]:
    facts, basis = info(study), BASIS_WORDS[impact_basis(study.corpus)]
    settings = [f"{key} {value}" for key, value in facts["parameters"].items() if value is not None]
    yield tag("p", f"Made with bibclust, with these settings: {'; '.join(settings)}.")
    yield tag(
        "p",
        "“Cited here” counts citations from this collection's papers, and “cited anywhere” is the "
        f"source's own count. Normalised scores rest on {basis}. They "
        "compare a paper with those of its cluster and year, or a broader set where that is small, "
        "so they are relative to this collection and not to the world. They inform a judgement of "
        "research and do not replace it.",
    )
    yield from (tag("p", advice) for advice in facts["advice"])
    rows = [(file["name"], file["format"], file["records"]) for file in facts["files"]]
    yield table("Sources", "Before duplicates were merged.", ["File", "Format", "Records"], rows)


ANALYSIS = Analysis(
    "The report",
    [
        Output(
            WEB_PAGE,
            "report",
            _report,
            "Report",
            "The map, the tree, trends, the taxonomy, leading papers and authors, the comparison "
            "of groups and the settings, in one file that makes no request.",
        )
    ],
    Section("Method", _method),
)
