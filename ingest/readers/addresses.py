"""The institution and the country in a postal address."""

from functools import cache
from importlib.resources import files

import polars as pl

from bibclust.text.words import fold

_STATES = (
    "AL|AK|AZ|AR|CA|CO|CT|DE|DC|FL|GA|HI|ID|IL|IN|IA|KS|KY|LA|ME|MD|MA|MI|MN|MS|MO|MT|NE|NV|NH|NJ|"
    "NM|NY|NC|ND|OH|OK|OR|PA|RI|SC|SD|TN|TX|UT|VT|VA|WA|WV|WI|WY|Alabama|Alaska|Arizona|Arkansas|"
    "California|Colorado|Connecticut|Delaware|Florida|Hawaii|Idaho|Illinois|Indiana|Iowa|Kansas|"
    "Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota|Mississippi|Missouri|"
    "Montana|Nebraska|Nevada|New Hampshire|New Jersey|New Mexico|New York|North Carolina|"
    "North Dakota|Ohio|Oklahoma|Oregon|Pennsylvania|Rhode Island|South Carolina|South Dakota|"
    "Tennessee|Texas|Utah|Vermont|Virginia|Washington|West Virginia|Wisconsin|Wyoming"
)
_AMERICAN = rf"\bUSA$|^(?:{_STATES})(?: [0-9]{{5}}(?:-[0-9]{{4}})?)?$"
_CONTACT = r"(?i)[.;,]? *(?:(?:electronic address|e-?mail):.*|\S+@\S+.*)"
# Addresses run from the department outwards, so the part to keep is told by its words.
_INSTITUTIONS = (
    r"(?i)univ|üniv|uniw|polytech|politec|politéc|hochschule|institute of technology",
    r"(?i)academ|college|hospital|museum|council|ministry|\b(?:inc|ltd|gmbh|corp)\b",
    r"(?i)institu|istitu|foundation|école|laborator|cent(?:er|re|ro)",
)


def _spelling(name: pl.Expr) -> pl.Expr:
    return fold(name).str.replace_all(r"\band\b|[^a-z]", "")


def _countries() -> list[list[str]]:
    """Each country's code, its usual name, and its other names."""
    lines = files(__package__).joinpath("countries.txt").read_text("utf-8").splitlines()[1:]
    return [line.split("|") for line in lines]


def country_names() -> dict[str, str]:
    """The usual English name for each ISO code."""
    return {code: name for code, name, *_ in _countries()}


@cache
def _codes() -> dict[str, str]:
    pairs = [(name, code) for code, *names in _countries() for name in names]
    table = pl.DataFrame(pairs, ["name", "code"], orient="row")
    return dict(table.select(_spelling(pl.col("name")), "code").iter_rows())


def without_contact(address: pl.Expr) -> pl.Expr:
    """An address without e-mail addresses, which are personal data that nothing here needs."""
    return address.str.replace(_CONTACT, "").str.strip_chars_end(" .;,")


def last_part(address: pl.Expr) -> pl.Expr:
    return address.str.split(",").list.last().str.strip_chars(" .")


def country_named(part: pl.Expr) -> pl.Expr:
    """The ISO code of a country's name, or of an American state with its postal code."""
    code = _spelling(part).replace_strict(_codes(), default=None, return_dtype=pl.String)
    return pl.coalesce(code, pl.when(part.str.contains(_AMERICAN)).then(pl.lit("US")))


def institution_in(address: pl.Expr) -> pl.Expr:
    """The part of an address that names a university, or else another body, or else the first."""
    # A legal form belongs to the name before it. Scopus sometimes leaves that name out.
    form = r"(?:inc|ltd|llc|gmbh|corp)\b"
    address = address.str.replace_all(rf"(?i), *(?:(co\.?),?( ) *)?({form})", " $1$2$3")
    parts = [address.str.extract(rf"([^,;]*(?:{words})[^,;]*)") for words in _INSTITUTIONS]
    found = pl.coalesce(*parts, first_part(address)).str.strip_chars()
    return found.str.replace(rf"(?i)^(?:co\b|{form}|[. ])+$", "").replace("", None)


def first_part(address: pl.Expr) -> pl.Expr:
    return address.str.strip_chars_start(" ,").str.split(",").list.first()
