"""Reading a list of people by group, as it was typed."""

from pathlib import Path

import polars as pl

from bibclust.errors import InputError, LimitError
from bibclust.files import Table, count_of, read_table, tidy, whole_number
from bibclust.names import parse
from bibclust.text import fold

MOST_GROUPS = 1_000

_HEADERS = {
    "group": "groups group_name research_group team department dept unit lab laboratory faculty",
    "name": "names full_name person author author_name researcher member staff",
    "surname": "last_name lastname family_name",
    "given": "first_name firstname first_names given_name given_names forename initials",
    "orcid": "orcid_id",
    "author_id": "author_ids",
    "affiliation": "institution",
    "outside_citations": "citations times_cited",
}
_ALIASES = {alias: name for name, aliases in _HEADERS.items() for alias in aliases.split()}
_ORCID = (
    r"^(?i:(?:https?://)?(?:www\.)?orcid\.org/)?(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dxX])$"
)
_UNKNOWN = ["-", "–", "?", "unknown"]


def read_roster(path: Path, *, grouped: bool = True) -> pl.DataFrame:
    """`group`, `name`, `orcid`, `ids`, `affiliation`, `outside_citations` and `place`.

    A person listed twice in a group is kept once. A file without a group column is one group,
    called after the file; so is any file that is not read as `grouped`.
    """
    table = read_table(path, (), list(_HEADERS), _ALIASES)
    rows = table.rows.select("line", tidy(pl.col(*_HEADERS)))
    rows = _with_names(table, rows)
    groups = _groups(table, rows) if grouped and rows["group"].count() else pl.lit(path.stem)
    rows = rows.with_columns(group=groups).drop_nulls("name")
    counts = pl.col("outside_citations").str.to_lowercase().replace(_UNKNOWN, None)
    orcid = pl.col("orcid").replace(_UNKNOWN, None)
    bare_orcid = pl.when(orcid.str.contains(_ORCID)).then(orcid.str.replace(_ORCID, "$1-$2-$3-$4"))
    _check(table, rows, counts, count_of(counts), "a count of citations. Type a whole number")
    _check(table, rows, orcid, bare_orcid, "an ORCID. Type it like 0000-0002-1825-0097")
    people = rows.select(
        "group",
        "name",
        "affiliation",
        orcid=bare_orcid.str.to_uppercase(),
        ids=whole_number(pl.col("author_id")).str.extract_all(r"[^\s,;|]+").fill_null([]),
        outside_citations=count_of(counts).cast(pl.Int64),
        place=pl.Series([table.place(line) for line in rows["line"]]),
    )
    is_first = pl.struct(pl.exclude("name", "place"), person=name_keys(people["name"]))
    return people.filter(is_first.is_first_distinct())


def name_keys(names: pl.Series) -> pl.Series:
    """Equal for "Ada Lovelace" and "LOVELACE, Ada"."""
    key = pl.concat_str("surname", "given", pl.col("suffix").fill_null(""), separator=",")
    return parse(names).select(pl.coalesce(key, names)).to_series()


def _with_names(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """One column of whole names, from one column or two."""
    name, surname, given = "name", "surname", "given"
    has = {column: rows[column].count() > 0 for column in (name, surname, given)}
    if not has[name] and not has[surname]:
        raise InputError(
            f"{table.name} lists no names. A roster has a header row with `group` and `name`, "
            "then one person a row."
        )
    # Beside only one of the other two columns, "name" is the remaining half.
    halves = (surname if has[surname] else name), (given if has[given] else name)
    if has[surname] or has[given]:
        joined = pl.concat_str(halves, separator=", ", ignore_nulls=True).replace("", None)
        is_whole = pl.col(name).str.contains(pl.coalesce(surname, given), literal=True)
        rows = rows.with_columns(
            name=pl.when(is_whole).then(name).otherwise(pl.coalesce(joined, name))
        )
    _check(
        table,
        rows,
        pl.when(pl.col(name).str.contains(r";\s*\S")).then(name),
        pl.lit(None),
        "one name. Put each person on a row of their own",
    )
    return rows


def _groups(table: Table, rows: pl.DataFrame) -> pl.Expr:
    """Each group in its first spelling. One that is named once, above its people, reaches down."""
    group = pl.col("group")
    named = rows.select(fold(group).drop_nulls()).to_series()
    if named.n_unique() > MOST_GROUPS:
        raise LimitError(f"{table.name} has more than {MOST_GROUPS:,} groups. Split the file.")
    if named.is_unique().all():
        group = group.forward_fill()
    if (lost := rows.filter(group.is_null(), pl.col("name").is_not_null())).height:
        raise InputError(
            f"{table.place(lost['line'][0])}: {lost['name'][0]} has no group. "
            "Fill it in, or delete the row."
        )
    return group.first().over(fold(group))


def _check(table: Table, rows: pl.DataFrame, typed: pl.Expr, read: pl.Expr, wanted: str) -> None:
    unread = rows.filter(typed.is_not_null() & read.is_null()).select("line", typed.alias("typed"))
    if unread.height:
        line, text = unread.row(0)
        raise InputError(f"{table.place(line)}: {text!r} is not {wanted}.")
