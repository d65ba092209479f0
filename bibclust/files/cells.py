"""Values as people and spreadsheets write them in a cell."""

import re

import polars as pl

# What R, pandas and spreadsheets write for an empty cell.
MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"]


def header_name(header: str) -> str:
    """A header without its case, spaces and punctuation: " Times Cited" gives "times_cited"."""
    return re.sub(r"[\W_]+", "_", header.lower()).strip("_")


def tidy(cell: pl.Expr) -> pl.Expr:
    """Text on one line with single spaces; null if it is empty or a word for "missing"."""
    text = cell.str.replace_all(r"[\s\p{Cc}]{2,}|[\s\p{Cc}&&[^ ]]", " ").str.strip_chars(" ")
    return text.replace(MISSING, None)


def tidied(cells: pl.Series) -> pl.Series:
    """`tidy`, and with accents composed. It is quicker, since it changes only what needs it."""
    cell = pl.col(cells.name)
    is_untidy = cell.str.contains(r"  |^ | $|[\s\p{Cc}\p{M}\u1160-\u11ff&&[^ ]]")
    found = cells.to_frame().select(untidy=is_untidy, missing=cell.is_in(MISSING))
    places = (found["untidy"] | found["missing"]).arg_true()
    if places.is_empty():
        return cells
    spaced = cells.gather(places).to_frame().select(tidy(cell)).to_series()
    marked = spaced.str.contains(r"[\p{M}\u1160-\u11ff]").arg_true()
    spaced.scatter(marked, spaced.gather(marked).str.normalize("NFC"))
    return cells.clone().scatter(places, spaced)


def single_spaced(cell: pl.Expr) -> pl.Expr:
    """Text with one plain space for each run of spaces, tabs and control codes. Lines stay."""
    spaced = cell.str.normalize("NFC").str.replace_all(r"[\s\p{Cc}&&[^\n]]+", " ")
    return spaced.str.strip_chars().replace("", None)


def list_of(cell: pl.Expr) -> pl.Expr:
    """The tidied items between a cell's semicolons, without the empty ones."""
    return cell.str.split(";").list.eval(tidy(pl.element())).list.drop_nulls()


def whole_number(cell: pl.Expr) -> pl.Expr:
    """The text of a cell, with "12.0" turned back into "12". Leading zeros stay."""
    return cell.str.replace(r"^([0-9]+)[.,]0$", "$1")


def is_rounded(cell: pl.Expr) -> pl.Expr:
    """Whether a spreadsheet has saved a long number as "1.23457E+11", and so lost its end."""
    return cell.str.contains(r"^[0-9](?:[.,][0-9]+)?E\+[0-9]+$")


def count_of(cell: pl.Expr) -> pl.Expr:
    """A count, however it is grouped: "1234", "1,234", "1 234" or "1234.00". Else null."""
    text = cell.str.normalize("NFKC").str.strip_chars()
    grouped = text.str.contains(r"^[0-9]{1,3}([,.'’\s][0-9]{3})+([.,]0{1,2})?$")
    digits = pl.when(grouped).then(text.str.replace_all(r"[.,]0{1,2}$|[^0-9]", ""))
    number = digits.otherwise(text.str.replace(",", ".")).cast(pl.Float64, strict=False)
    return pl.when(number == number.floor()).then(number).cast(pl.UInt32, strict=False)


def year_of(cell: pl.Expr) -> pl.Expr:
    """The year in a number or a date: "2019", "2019.0", "2,019", "2019-03-01" or "1 Mar 2019"."""
    ungrouped = cell.str.normalize("NFKC").str.replace(
        r"^([12])[,.'’\s]([0-9]{3})([.,]0+)?$", "${1}${2}"
    )
    year = r"(?:^|[^0-9])(1[0-9]{3}|20[0-9]{2})(?:[01][0-9][0-3][0-9])?(?:[^0-9]|$)"
    return ungrouped.str.extract(year).cast(pl.Int32)
