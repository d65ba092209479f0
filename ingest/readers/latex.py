"""From the LaTeX in a BibTeX field to plain text."""

import polars as pl

_ACCENTS = {
    "`": "\u0300",
    "'": "\u0301",
    "^": "\u0302",
    "~": "\u0303",
    "=": "\u0304",
    ".": "\u0307",
    '"': "\u0308",
    "u": "\u0306",
    "r": "\u030a",
    "H": "\u030b",
    "v": "\u030c",
    "d": "\u0323",
    "c": "\u0327",
    "k": "\u0328",
}
_LETTERS = "ss ß o ø O Ø l ł L Ł ae æ AE Æ oe œ OE Œ aa å AA Å i i j j dj đ DJ Đ th þ dh ð"
_SIGNS = (
    "textendash – textemdash — textquoteright ’ textquoteleft ‘ textquotesingle ' textless < "
    "textgreater > textbar | ldots … LaTeX LaTeX TeX TeX alpha α beta β gamma γ delta δ mu μ "
    "pi π lambda λ sigma σ times ×"
)
_words = f"{_LETTERS} {_SIGNS}".split()
_COMMANDS = dict(zip(_words[::2], _words[1::2], strict=True))
_MARK = "\x1f"


def plain_text(values: pl.Series) -> pl.Series:
    """Text with accents composed, and without braces and formatting commands."""
    marked = values.str.contains("\\", literal=True).arg_true()
    if len(marked):
        values = values.clone().scatter(marked, _without_commands(values.gather(marked)))
    return values.str.replace_many({"{": "", "}": "", "``": '"', "''": '"'})


def _without_commands(text: pl.Series) -> pl.Series:
    # Each command is first put between marks, so that one pass can replace them all.
    text = text.str.replace_all(r"\\([ij])\b ?", "$1")
    accent = r"""\\(?:([`'^~=."])\s*\{?|([urHvdck])(?:\s*\{|\s+))\s*(\p{L})"""
    text = text.str.replace_all(accent, f"${{3}}{_MARK}${{1}}${{2}}{_MARK}")
    text = text.str.replace_all(r"\\([A-Za-z]+) ?", f"{_MARK}${{1}}{_MARK}")
    known = {f"{_MARK}{name}{_MARK}": sign for name, sign in (_COMMANDS | _ACCENTS).items()}
    text = text.str.replace_many(known).str.replace_all(f"{_MARK}[A-Za-z]*{_MARK}", "")
    return text.str.replace_all(r"\\([^A-Za-z])", "$1").str.normalize("NFC")
