"""Splitting Scopus reference lists, in each of the grammars that Scopus has used.

Until 2022: `Lind, A., Roy, B.C., Title (1999) Source, 3 (2), pp. 1-9; …`
From 2023:  `Lind A., Roy B.C., Title, Source, 3, 2, pp. 1-9, (1999); …`
From 2025:  `Lind A.; Roy B.C., Title, Source, 3, 2, pp. 1-9, (1999); …`

A list is cut at every semicolon, and the pieces of one reference are then put back together.
"""

import polars as pl

from bibclust.ingest.readers.assemble import items

_SURNAME = r"(?:\p{L}[\p{L}\p{M}'’`.\p{Pd}]* ){0,4}\p{L}[\p{L}\p{M}'’`.\p{Pd}]*"
_INITIALS = r"(?:(?:\p{Pd}?\p{Lu}\p{Ll}?\. ?)+|\p{Lu}(?:-?\p{Lu}){0,2})"
_NAME = rf"{_SURNAME},? {_INITIALS}(?:,? (?:Jr|Sr|II|III)\.?)?"
_FULL_NAME = rf"{_SURNAME}, \p{{Lu}}[\p{{L}}.\p{{Pd}}]*(?: \p{{Lu}}[\p{{L}}.\p{{Pd}}]*){{0,3}}"
_YEAR = r"\([0-9]{4}\)"

_piece = pl.col("text")


def split_references(fields: pl.DataFrame) -> pl.DataFrame:
    """`row` and `text` of each reference in the column `references`."""
    # A semicolon inside a DOI has no space after it.
    pieces = pl.col("references").str.replace_all("[\n\xa0]", " ").str.split("; ")
    table = items(fields, text=pieces).with_columns(_piece.str.strip_chars(" ;")).collect()
    table = table.filter(_piece != "").with_columns(
        is_dated=_piece.str.contains(_YEAR),
        has_author=_piece.str.contains(rf"^{_NAME}(?:,|$)"),
        is_name=_piece.str.contains(rf"^(?:{_NAME}|{_FULL_NAME})$"),
    )
    table = table.with_columns(file=fields["file"].gather(table["row"]).rle_id())
    year_is_last = _piece.str.contains(rf"(?:^|, ){_YEAR}$")
    is_old = (year_is_last.sum() < pl.col("is_dated").sum() / 2).over("row")
    # Whether semicolons separate authors shows in the file as a whole, and not in every list.
    is_newest = (pl.col("is_name").sum() > 0.1 * pl.col("is_dated").sum()).over("file")
    table = table.with_columns(is_old=is_old, is_newest=is_newest)
    after_name = pl.col("is_newest") & ~pl.col("is_old") & _follows_a_name()
    continues = after_name | pl.when("is_old").then(_continues_old()).otherwise(_continues_new())
    continues &= pl.col("row") == pl.col("row").shift()
    table = table.with_columns(continues=continues.fill_null(False), after_name=after_name)
    opening = pl.when(~pl.col("continues")).then(pl.lit("\n"))
    glue = opening.when("after_name").then(pl.lit(", ")).otherwise(pl.lit("; "))
    lists = table.with_columns(text=glue + _piece)
    lists = lists.group_by("row", maintain_order=True).agg("text")
    whole = _piece.list.join("").str.slice(1).str.split("\n")
    return lists.with_columns(whole).explode("text")


def _follows_a_name() -> pl.Expr:
    """Whether the piece before is one of this piece's authors."""
    is_name = pl.col("is_name")
    is_word = _piece.str.contains(rf"^{_SURNAME}$")  # a person with one name, or a group
    is_single = is_word & ~_piece.str.contains(" ", literal=True) & (_piece != "undefined")
    return (
        is_name | (is_word & is_name.shift()) | (is_single & pl.col("has_author").shift(-1))
    ).shift()


def _continues_new() -> pl.Expr:
    """A reference ends with its year, but an undated one may end anywhere."""
    is_open = pl.col("has_author").shift() & ~_piece.shift().str.contains(rf"{_YEAR}$")
    is_fragment = _piece.str.contains(r"^[\p{Ll}0-9]") & ~_piece.str.starts_with("undefined")
    return is_open & is_fragment & ~pl.col("has_author")


def _continues_old() -> pl.Expr:
    """The year stands in the middle, so a title before it or a note after it may be cut."""
    is_dated, has_author = pl.col("is_dated"), pl.col("has_author")
    ends_title = has_author.shift() & ~is_dated.shift() & ~_piece.str.contains(f"^{_YEAR}")
    is_note = ~is_dated & (_piece.str.len_chars() < 60) & ~_piece.str.contains(r"(?i)https?:|www\.")
    return ~has_author & ((ends_title & is_dated) | (is_note & is_dated.shift()))
