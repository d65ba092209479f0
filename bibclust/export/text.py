"""Keeping a record's text as text, in files that would read more into it."""

import polars as pl

_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"
# Where the list separator is ";", a spreadsheet starts a cell there and ignores our quotes.
_INNER_FORMULA = r'([;\r\n]"*)(=|[+\-@]\S)'


def one_line(text: pl.Expr) -> pl.Expr:
    """Spaces in place of line ends and of the characters that XML forbids. Blank is null."""
    odd = r"[\s\p{Cc}\uFFFE\uFFFF]"
    spaced = text.str.replace_all(rf"{odd}{{2,}}|[{odd}&&[^ ]]", " ").str.strip_chars(" ")
    return spaced.replace("", None)


def no_formula(text: pl.Expr) -> pl.Expr:
    """A spreadsheet runs a cell that starts like a formula, quoted or not, unless a ' leads it."""
    return text.str.replace(_FORMULA, "'$1").str.replace_all(_INNER_FORMULA, "$1'$2")


def no_markup(text: pl.Expr) -> pl.Expr:
    """For the content of an XML or HTML element."""
    return text.str.replace_many({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
