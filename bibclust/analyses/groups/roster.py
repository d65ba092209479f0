"""Reading a list of people by group, as it was typed."""

from pathlib import Path

import polars as pl

from bibclust.errors import InputError, LimitError
from bibclust.files import Table, count_of, read_table, tidy, whole_number
from bibclust.names import parse
from bibclust.text import fold

MOST_GROUPS = 1_000

_GROUP_WORDS = "groups group_name research_group team department dept unit lab laboratory faculty"
_OPTIONAL = {
    "surname": "last_name lastname family_name",
    "given": "first_name firstname first_names given_name given_names forename initials",
    "orcid": "orcid_id",
    "author_id": "author_ids",
    "scopus_id": "scopus_author_id scopus_author_identifier",
    "openalex_id": "openalex_author_id",
    "affiliation": "institution",
    "outside_citations": "citations times_cited",
}
# In this order, so that a surname stands in for a missing name.
_HEADERS = _OPTIONAL | {
    "name": "names full_name person author author_name researcher member surname"
}
_ALIASES = {alias: name for name, aliases in _HEADERS.items() for alias in aliases.split()}
_LAYOUT = "A roster has a header row with `group` and `name`, then one person a row."
_ORCID = r"^(?i:.*orcid\.org/)?(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dxX])$"
_IDS = {"author_id": r"[^\s,;|]+", "scopus_id": r"\d{10,}", "openalex_id": r"[Aa]\d+"}
_UNKNOWN = ["-", "–", "?", "unknown"]


def read_roster(path: Path, *, grouped: bool = True) -> pl.DataFrame:
    """`group`, `name`, `orcid`, `ids`, `affiliation`, `outside_citations` and `place`.

    A person listed twice in a group is kept once. A bare list of people is one group, called
    after the file; so is any file that is not read as `grouped`.
    """
    try:
        table = read_table(path, ["name"], ["group", *_GROUP_WORDS.split(), *_OPTIONAL], _ALIASES)
    except InputError as error:
        raise type(error)(f"{error} {_LAYOUT}") from error
    rows = _with_names(table, table.rows.with_columns(tidy(pl.col(table.headers))))
    column = _group_column(table) if grouped else None
    groups = _groups(table, rows, pl.col(column)) if column else pl.lit(path.stem)
    rows = rows.with_columns(group=groups).drop_nulls("name")
    counts, orcid = (
        pl.col(name).str.to_lowercase().replace(_UNKNOWN, None)
        for name in ("outside_citations", "orcid")
    )
    is_unread = counts.is_not_null() & count_of(counts).is_null()
    _refuse(table, rows, "outside_citations", is_unread, "a count. Type a whole number")
    is_unread = ~orcid.str.contains(_ORCID)
    _refuse(table, rows, "orcid", is_unread, "an ORCID. Type it like 0000-0002-1825-0097")
    people = rows.select(
        "group",
        "name",
        "affiliation",
        orcid=orcid.str.replace(_ORCID, "$1-$2-$3-$4").str.to_uppercase(),
        ids=pl.concat_list(
            whole_number(pl.col(name)).str.extract_all(pattern).fill_null([])
            for name, pattern in _IDS.items()
        ),
        outside_citations=count_of(counts).cast(pl.Int64),
        place=pl.Series([table.place(line) for line in rows["line"]]),
    )
    person = pl.struct(pl.exclude("name", "place"), person=name_keys(people["name"]))
    return people.filter(person.is_first_distinct())


def name_keys(names: pl.Series) -> pl.Series:
    """Equal for "Ada Lovelace" and "LOVELACE, Ada"."""
    key = pl.concat_str("surname", "given", pl.col("suffix").fill_null(""), separator=",")
    return parse(names).select(pl.coalesce(key, names)).to_series()


def _with_names(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """One column of whole names. Beside a surname or a given name, `name` may be the other half."""
    name, surname, given = pl.col("name"), pl.col("surname"), pl.col("given")
    is_whole = name.str.contains(pl.coalesce(surname, given), literal=True) & name.str.contains(" ")
    is_whole |= name.str.contains(",", literal=True)
    joined = pl.coalesce(
        surname + ", " + given, surname + ", " + name, name + ", " + given, name, surname
    )
    rows = rows.with_columns(name=pl.when(is_whole).then(name).otherwise(joined))
    if not rows["name"].count():
        raise InputError(f"{table.name} lists no names. {_LAYOUT}")
    several = name.str.contains(r";\s*\S")
    _refuse(table, rows, "name", several, "one name. Put each person on a row of their own")
    return rows


def _group_column(table: Table) -> str | None:
    used = [header for header in table.headers if table.rows[header].count()]
    if "group" in used:
        return "group"
    named = [header for header in used if header in _GROUP_WORDS.split()]
    if len(named) == 1:
        return named[0]
    if others := named or [header for header in used if header not in _HEADERS]:
        raise InputError(
            f"{table.name} has no `group` column. Add one, or give that header to the column that "
            f"holds the groups: {', '.join(others)}."
        )
    return None


def _groups(table: Table, rows: pl.DataFrame, group: pl.Expr) -> pl.Series:
    """Each group in its first spelling. If each is named only once, it reaches down."""
    key = fold(group).str.strip_chars_end(".")
    rows = rows.with_columns(group=group.first().over(key))
    named, group = rows["group"].drop_nulls(), pl.col("group")
    if named.n_unique() > MOST_GROUPS:
        raise LimitError(f"{table.name} has more than {MOST_GROUPS:,} groups. Split the file.")
    if named.is_unique().all():
        rows = rows.with_columns(group.forward_fill())
    is_lost = group.is_null() & pl.col("name").is_not_null()
    _refuse(table, rows, "name", is_lost, "in a group. Fill it in, or delete the row")
    return rows["group"]


def _refuse(table: Table, rows: pl.DataFrame, column: str, is_wrong: pl.Expr, wanted: str) -> None:
    if (wrong := rows.filter(is_wrong)).height:
        raise InputError(f"{table.place(wrong['line'][0])}: {wrong[column][0]!r} is not {wanted}.")
