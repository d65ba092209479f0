"""A comparison of groups as a formatted workbook."""

from io import BytesIO
from textwrap import wrap

import polars as pl

from bibclust.analyses.groups import workbook_charts as charts
from bibclust.analyses.groups.glossary import COLUMNS
from bibclust.analyses.groups.result import Comparison
from bibclust.analyses.groups.worksheet import Block, Sheet
from bibclust.export.xlsx import Book

MOST_ROWS = 100_000
"""Of one sheet. Past it, each group's first rows are listed, and the sheet says so."""

_FIG_7 = (
    "group persons papers_per_person share_authors share_in_clusters persons_in_clusters "
    "share_uncited share_over_30 outside_known outside_source"
)
_OUTPUT = (
    "group distinct_papers summed_papers fractional_papers local_citations "
    "local_citations_without_self global_citations h_index g_index global_h_index"
)
_IMPACT = (
    "group mncs mncs_low mncs_high top10_share top10_low top10_high papers_per_person "
    "papers_per_person_low papers_per_person_high"
)
_PEOPLE = (
    "group name status papers fractional_papers in_author_cluster local_citations "
    "local_citations_without_self h_index outside_citations global_h_index mncs top10_share"
)
_PAPERS = (
    "group title first_author year venue author_count fraction local_citations "
    "local_citations_without_self global_citations ncs top10 reference_size doi key"
)
_CANDIDATES = (
    "group name status author_id author is_taken papers first_year last_year institution title"
)
_INTERVALS = {
    "papers_per_person": ("papers_per_person", "Papers per person"),
    "mncs": ("mncs", "MNCS (about 1 is average here)"),
    "top10_share": ("top10", "Share in this collection's top 10%"),
}


def workbook_bytes(
    comparison: Comparison, areas: pl.DataFrame, concepts: pl.DataFrame, about: str
) -> bytes:
    """`areas` and `concepts` are the groups' profiles over a taxonomy, broad and fine."""
    book = Book()
    blocks = _summary(Sheet(book, "Summary"), comparison, about)
    gallery = Sheet(book, "Charts")
    _tests(book, comparison.tests)
    _people(book, comparison)
    _papers(book, comparison)
    blocks += _profiles(book, comparison, areas)
    _listing(book, "Taxonomy profiles", concepts, "group-concepts")
    blocks.append(_trends(Sheet(book, "Trends"), comparison))
    _flows(Sheet(book, "Flows"), comparison)
    _names(book, comparison)
    _definitions(Sheet(book, "Definitions"))
    _charts(gallery, comparison, *blocks)
    book.save(stream := BytesIO())
    return stream.getvalue()


def _summary(sheet: Sheet, comparison: Comparison, about: str) -> list[Block]:
    sheet.title(f"Groups compared: {comparison.name}", 16)
    for text in (about, *comparison.notes):
        sheet.paragraph(text, columns=10, width=135)
    sheet.row += 1
    blocks = []
    for title, columns in (
        ("Persons (after Fig. 7 of Salton and Bergmark, 1976)", _FIG_7),
        ("Papers and citations, each paper counted once", _OUTPUT),
        ("Impact relative to this collection, with 95% intervals", _IMPACT),
    ):
        sheet.title(title)
        blocks.append(sheet.table(comparison.summary.select(columns.split())))
    return blocks[1:]


def _tests(book: Book, tests: pl.DataFrame) -> None:
    if tests.height:
        sheet = Sheet(book, "Tests")
        sheet.title("Permutation tests against the control sample")
        headings = {name: COLUMNS[name].heading for name in tests["measure"]}
        sheet.listing(tests.with_columns(pl.col("measure").replace(headings)))


def _listing(book: Book, name: str, table: pl.DataFrame, source: str) -> None:
    sheet = Sheet(book, name)
    if table.height > MOST_ROWS:
        each = MOST_ROWS // table["group"].n_unique()
        sheet.title(
            f"Only the first {each:,} rows of each group are listed, of {table.height:,} in all. "
            f"`bibclust export PROJECT {source}` writes them all."
        )
        table = table.filter(pl.int_range(pl.len()).over("group") < each)
    sheet.listing(table)


def _highest_first(table: pl.DataFrame, column: str) -> pl.DataFrame:
    return table.sort(
        pl.col("group").rle_id(),
        column,
        descending=[False, True],
        nulls_last=True,
        maintain_order=True,
    )


def _people(book: Book, comparison: Comparison) -> None:
    columns = _PEOPLE.split() + ["cited_works"] * comparison.request.cited_works
    people = _highest_first(comparison.people, "papers").select(*columns, "author_ids")
    _listing(book, "People", people, "group-people")


def _papers(book: Book, comparison: Comparison) -> None:
    papers = _highest_first(comparison.papers, "ncs").select(_PAPERS.split())
    _listing(book, "Papers", papers, "group-papers")


def _profiles(book: Book, comparison: Comparison, areas: pl.DataFrame) -> list[Block]:
    """Two tables of groups by broad topics, and on another sheet every cluster."""
    sheet, profiles = Sheet(book, "Profiles"), comparison.profiles
    broadest = profiles.filter(pl.col("level") == pl.col("level").max())
    blocks = []
    for title, table, column in (
        ("clusters", broadest, "label"),
        ("taxonomy areas", areas, "area"),
    ):
        sheet.title(f"Papers in the broadest {title}")
        totals = table.group_by(column).agg(pl.col("papers").sum())
        largest = totals.sort("papers", column, descending=[True, False])[column]
        largest = largest.head(len(charts.COLOURS))
        topic = pl.when(pl.col(column).is_in(largest.implode())).then(column)
        groups = comparison.summary.select("group")
        blocks.append(_matrix(sheet, table.with_columns(topic), groups, column, largest, "papers"))
    columns = "group", "level", "cluster_id", "label", "papers", "share", "specialisation"
    _listing(
        book,
        "Cluster profiles",
        _highest_first(profiles.select(columns), "level"),
        "group-profiles",
    )
    return blocks


def _matrix(
    sheet: Sheet, cells: pl.DataFrame, rows: pl.DataFrame, across: str, keys: pl.Series, value: str
) -> Block:
    """`value` summed, with `rows` down the side and `keys` along the top. Null keys are "Other"."""
    (down,) = rows.columns
    headings = keys.to_list() + [None] * cells[across].has_nulls()
    # Columns are numbered, since a group may be called anything.
    sums = cells.group_by(down).agg(
        pl.col(value).filter(pl.col(across).eq_missing(pl.lit(key))).sum().alias(str(number))
        for number, key in enumerate(headings)
    )
    table = rows.join(sums, on=down, how="left", maintain_order="left").fill_null(0)
    return sheet.table(table, [COLUMNS[down].heading, *(key or "Other" for key in headings)])


def _trends(sheet: Sheet, comparison: Comparison) -> Block:
    trends = comparison.trends
    years, groups = (trends[column].unique(maintain_order=True) for column in ("year", "group"))
    sheet.title("Distinct papers by year")
    sheet.shade(_matrix(sheet, trends, years.to_frame(), "group", groups, "papers"))
    sheet.title("Distinct papers up to each year")
    running = trends.with_columns(pl.col("papers").cum_sum().over("group"))
    return _matrix(sheet, running, years.to_frame(), "group", groups, "papers")


def _flows(sheet: Sheet, comparison: Comparison) -> None:
    groups = comparison.summary.filter(~pl.col("is_control")).select("group")
    flows = comparison.flows.rename({"source": "group"})
    for title, value in (
        ("Shared papers. The diagonal is the group's own total.", "shared_papers"),
        ("Citations from the papers of the row's group to those of the column's", "citations"),
    ):
        sheet.title(title)
        sheet.shade(_matrix(sheet, flows, groups, "target", groups["group"], value))


def _names(book: Book, comparison: Comparison) -> None:
    """The account of names, with those that need attention first."""
    if comparison.by != "roster":
        Sheet(book, "Spellings").listing(comparison.spellings)
    urgency = pl.col("status").cast(pl.Enum(["ambiguous", "absent", "matched"]))
    if comparison.matches.height:
        Sheet(book, "Name matches").listing(comparison.matches.sort(urgency, maintain_order=True))
    if comparison.candidates.height:
        candidates = comparison.candidates.select(_CANDIDATES.split())
        _listing(
            book, "Candidates", candidates.sort(urgency, maintain_order=True), "group-candidates"
        )


def _definitions(sheet: Sheet) -> None:
    rows = [(column.heading, column.definition) for column in COLUMNS.values() if column.definition]
    table = pl.DataFrame(rows, ["Column", "Definition"], orient="row")
    top = sheet.table(table, text_wrap=True).header_row
    sheet.cells.set_column(1, 1, 110)
    for row, (_, definition) in enumerate(rows, top + 1):
        sheet.cells.set_row(row, 15 * len(wrap(definition, 115)) + 3)


def _charts(sheet: Sheet, comparison: Comparison, *blocks: Block) -> None:
    output, impact, clusters, areas, trends = blocks
    summary, book = comparison.summary, sheet.book
    if summary.is_empty():
        return
    hidden = Sheet(book, "Whiskers")
    hidden.cells.hide()
    distances = {
        f"{column}_{side}": (pl.col(column) - pl.col(f"{stem}_{end}")).abs()
        for column, (stem, _) in _INTERVALS.items()
        for side, end in (("below", "low"), ("above", "high"))
    }
    whiskers = hidden.table(summary.select("group", **distances))
    narrow = [charts.bars(book, output, "distinct_papers", "Distinct papers")] + [
        charts.bars(book, impact, column, f"{title}, with 95% interval", whiskers)
        for column, (_, title) in _INTERVALS.items()
    ]
    wide = [
        draw(book, block, title)
        for draw, block, title in (
            (charts.stacked, clusters, "Papers by cluster"),
            (charts.stacked, areas, "Papers by taxonomy area"),
            (charts.lines, trends, "Distinct papers up to each year"),
        )
        if block.table.width > 1
    ]
    charts.lay_out(sheet, narrow, wide, summary.height)
