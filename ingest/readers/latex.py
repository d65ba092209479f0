"""From the LaTeX in a BibTeX field to plain text."""

import polars as pl
from pylatexenc.latex2text import LatexNodes2Text

_ACCENTED = r"""\\(?:[`'^~=."]\s*\{?|[urHvdck](?:\s*\{|\s+))\s*(?:\\[ij]\b ?|\p{L})"""
_NAMED = r"\\[A-Za-z]+ ?"
_ESCAPED = r"\\[^A-Za-z]"
_MORE_SIGNS = {"textless": "<", "textgreater": ">", "textbar": "|", "TeX": "TeX", "LaTeX": "LaTeX"}
_CONVERTER = LatexNodes2Text()


def plain_text(values: pl.Series) -> pl.Series:
    """Text with accents composed, and without braces and formatting commands."""
    # pylatexenc gets only the distinct commands. It is slow on whole fields, and would take the
    # bare % and & that databases leave in them for a comment and a table's column.
    commands = values.str.extract_all(f"{_ACCENTED}|{_NAMED}|{_ESCAPED}").explode().drop_nulls()
    if len(commands):
        longest_first = sorted(commands.unique(), key=len, reverse=True)
        values = values.str.replace_many({c: _text_of(c) for c in longest_first}, leftmost=True)
    return values.str.replace_many({"{": "", "}": "", "``": '"', "''": '"'})


def _text_of(command: str) -> str:
    name = command[1:].rstrip(" ")
    if len(command) == 2 and not name.isalpha():
        return command[1]
    if not name.isalpha():
        return str(_CONVERTER.latex_to_text(command + "}" * command.count("{"))).strip()
    # Of the named commands, only those that stand for one sign leave anything.
    sign = getattr(_CONVERTER.latex_context.get_macro_spec(name), "simplify_repl", None)
    return sign if isinstance(sign, str) and len(sign) == 1 else _MORE_SIGNS.get(name, "")
