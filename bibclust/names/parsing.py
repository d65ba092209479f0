"""Cutting a written name into surname, given names and suffix."""

import polars as pl

from bibclust.names.columns import by_distinct, where
from bibclust.text import fold

PARTICLE = (
    "(?:van|von|vom|der|den|de|del|della|dela|des|di|da|das|do|dos|du|la|las|le|los|ten|ter"
    "|zu|zur|el|al|bin|ibn|st|y)"
)
UNSPACED = r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]"

_NOBODY = (
    r"(?i)^\W*(anon(ym\w*)?|an[oó]nimo|unknown( authors?)?|no authors?( .*)?|authors? unknown"
    r"|et\.? al|(and )?others|n/a|null|none)\W*$|^(NA|nan|\P{L}*)$"
)
_ORGANISATION = (
    r"^\*|(?i-u:\b(univ(ersi[a-z]+)?|institut[a-z]*|consortium|collaborat[a-z]+|committee|group"
    r"|team|society|association|organi[sz]ation|commission|ministry|department|agency"
    r"|network|project|investigators|foundation|academy|office|initiative"
    r"|united nations|national|international|survey|museum|world|inc|ltd|gmbh)\b"
    # These are surnames too, so they count only in a longer phrase.
    r"|\b(bureau|council|cent(er|re)) (of|for|on)\b|\w\w \w\w+ (bureau|council|cent(er|re))\b)"
)
_ASIDE = r'\([^)]*\)|\[[^\]]*\]|<[^>]*@[^>]*>| ["“][^"”]+["”] |^\d+[.)] '
_TITLE = (
    r"(?:(?i:(?:a/|ass(?:oc(?:iate)?|istant|t)\.? )?prof(?:essor)?|emerit(?:us|a)|dr\.-ing|habil)"
    r"|[Dd]r|Mrs?|M[sx]|Miss|Sir)(?:\. ?| )"
)
# "Lord" and "Dame" are surnames too, so they count only before a whole name.
_TITLES = rf"(^|, )(?:{_TITLE})+(\pL)|^(?:Lord|Lady|Dame|Revd?\.?|DR\.) (\pL{{3,}} \pL{{2}})"
_DEGREES = r"(?:,? (?:Ph\.? ?D|DPhil|MPhil|[BDM]\.?Sc|et\.? al)\.?)+$"
# "JR" and "IV" are initials unless they follow a whole name, which "Van Quill" is not.
# DBLP numbers its namesakes.
_SUFFIX = r"[ ,]+(Jr|Sr|Jnr|III|2nd|3rd|\d{4})\b\.?"
_LATE_SUFFIX = r"^([^,]+,[^,]+,|[^,]*\. [^,]*\p{Ll} ) *(?i:(jr|sr|ii|iv))\.?$"
_SECOND = r"^(\p{Lu}\p{Ll}+,? \p{Lu}\p{Ll}[^,]*),? II$"
_UNUSUAL = (
    r"[^a-zA-Z,. -]|  |Jr|Sr|Jnr|II|IV$|,.*,|(?:Ph.?.?D|Phil|Sc|et.? al)\.?$|(?i-u:prof|emerit)"
    r"|(?:[Dd]r|DR|Mrs?|M[sx]|Miss|Sir|Lord|Lady|Dame|Revd?)[. ]"
)
_AS_CITED = r"^[A-Za-z]{2,} (?:[A-Z]{1,3}|(?:[A-Z]\. ?)+)$"  # most names in references


def parse(names: pl.Series) -> pl.DataFrame:
    """`surname`, `given` and `suffix` of each name, as lower-case words without accents.

    "Van den Bussche, JA" and "J. A. van den Bussche" both give "van den bussche" and "j a".
    An organisation is all surname, with `given` empty. "[Anonymous]" and the like are all null.
    Without a comma or initials to go by, the surname is taken to come last.
    """
    name = pl.col("name")
    parts = (
        names.cast(pl.String)
        .to_frame("name")
        .with_columns(
            pl.when(~name.str.contains(_NOBODY)).then(name),
            is_body=name.str.contains(_ORGANISATION),
            suffix=pl.lit(None, pl.String),
        )
    )
    parts = where(parts, name.str.contains(_UNUSUAL), _cleaned)
    parts = parts.with_columns(name.str.strip_chars(" ,;"))
    parts = where(
        parts,
        name.str.contains(_AS_CITED) & ~pl.col("is_body"),
        lambda rows: rows.select(name.str.replace(" ", ",", literal=True)),
    )
    parts = where(parts, ~name.str.contains(",", literal=True) | pl.col("is_body"), _with_comma)
    halves = name.str.splitn(",", 2).struct.rename_fields(["surname", "given"])
    return _in_words(parts.select(halves.struct.unnest(), "suffix"))


def _in_words(parts: pl.DataFrame) -> pl.DataFrame:
    surname, given = pl.col("surname"), pl.col("given")
    # "AMT" is three initials. So is "Smith, ABCD", but "SMITH, JOHN" has a given name.
    parts = where(
        parts,
        given.str.contains(r"^ *\p{Lu}{4}$"),
        lambda rows: rows.select(
            pl.when(surname.str.contains(r"\p{Ll}"))
            .then(given.str.replace_all("", " "))
            .otherwise(given)
        ),
    )
    parts = where(
        parts, surname.str.contains("[^a-zA-Z]"), lambda rows: rows.select(_words(surname))
    )
    parts = parts.with_columns(
        surname.str.to_lowercase(), *by_distinct(parts["given"].fill_null(""), _given_parts)
    )
    parts = where(
        parts,
        pl.col("particles").is_not_null(),
        lambda rows: rows.select(surname=pl.col("particles") + " " + surname),
    )
    return parts.select(pl.when(surname != "").then(pl.col("surname", "given", "suffix")))


def _given_parts(rows: pl.DataFrame) -> pl.DataFrame:
    """The words of `given`, and apart from them the `particles` of "Bussche, Jan van den"."""
    given, trailing = pl.col("given"), rf"(?: {PARTICLE})+$"
    rows = rows.select(_given_words(given))
    return where(
        rows.with_columns(particles=pl.lit(None, pl.String)),
        given.str.contains(trailing) & ~given.str.ends_with(" y"),
        lambda rows: rows.select(
            given.str.replace(trailing, ""), particles=given.str.extract(trailing, 0).str.slice(1)
        ),
    )


def _cleaned(rows: pl.DataFrame) -> pl.DataFrame:
    name = pl.col("name")
    rows = rows.with_columns(
        name.str.normalize("NFKC")
        .str.replace_all(_ASIDE, " ")
        .str.replace_all(r"\p{Pd}", "-")
        .str.replace_all(r"\s+", " ")
        .str.strip_chars()
        .str.replace(_TITLES, "$1$2$3")
        .str.replace(_DEGREES, "")
        .str.replace(r"^([^,]+) II,([^,]+)$", "$1,$2, II")
    )
    rows = where(
        rows,
        name.str.contains(_SECOND) & ~name.str.contains(f"^(?i:{PARTICLE}) "),
        lambda rows: rows.select(name.str.replace(_SECOND, "$1 2nd")),
    )
    suffix = pl.coalesce(name.str.extract(_SUFFIX), name.str.extract(_LATE_SUFFIX, 2))
    return rows.with_columns(
        name.str.replace(_SUFFIX, "")
        .str.replace(_LATE_SUFFIX, "$1")
        .str.replace(rf"^({UNSPACED})[ ,]*({UNSPACED}*)[ ,]*({UNSPACED}+)$", "$1,$2$3"),
        suffix=suffix.str.to_lowercase().replace({"jnr": "jr", "2nd": "ii", "3rd": "iii"}),
    )


def _with_comma(rows: pl.DataFrame) -> pl.DataFrame:
    """Names without a comma, rewritten as "surname, given"."""
    name = pl.col("name")
    # In a name all in capitals, only a short last word can be initials.
    short = r"(?:\p{Lu}{1,3}|[A-Z--AEIOUY]{4}|(?:\p{Lu}\p{Ll}?\.[ -]*|\p{Lu}[ -]+)+\p{Lu}?)"
    ending = pl.coalesce(
        name.str.extract(rf" {short}$", 0),
        pl.when(
            name.str.contains(r"\p{Ll} \p{Lu}{4}$") & ~name.str.contains(r"[AEIOU].*[AEIOU]..?$")
        ).then(name.str.tail(5)),
    )
    is_led = name.str.contains(r"^\p{Lu}[. ]") & ~name.str.contains(r"[ .]\p{Lu}\.?$")
    rows = rows.with_columns(ending=pl.when(~is_led).then(ending))
    rows = rows.with_columns(
        name=pl.when("is_body")
        .then(name.str.replace_all(",", " ", literal=True) + ",")
        .otherwise(
            pl.coalesce(name.str.strip_suffix(pl.col("ending")) + "," + pl.col("ending"), name)
        )
    )
    return where(rows.drop("ending"), ~name.str.contains(",", literal=True), _turned)


def _turned(rows: pl.DataFrame) -> pl.DataFrame:
    """ "Ada Lovelace", "A.B.Lovelace" and "LOVELACE Ada" as "surname, given"."""
    name = pl.col("name")
    capitals_first = r"^(\p{Lu}[\p{Lu}' -]{2,}\p{Lu}) (\p{Lu}\p{Ll}.*)$"
    return rows.with_columns(
        pl.when(name.str.contains(capitals_first))
        .then(name.str.replace(capitals_first, "$1,$2"))
        .when(name.str.contains(rf"^(?:{PARTICLE} )+[^ ]+$"))
        .then(name)
        .otherwise(name.str.replace(r"^(.*[ .])([^ .]+)\.?$", "$2,$1"))
    )


def _words(text: pl.Expr) -> pl.Expr:
    plain = fold(text.str.replace_all(r"['’`´ʼ]", "")).str.replace_all(r"[^\p{L}\p{M}\p{N}]+", " ")
    return plain.str.strip_chars()


def _given_words(text: pl.Expr) -> pl.Expr:
    # A run of up to three capitals is initials, except beside a word in capitals: "MARY ANN".
    apart = text.str.replace_all(r"\b(\p{Lu})(\p{Lu})(\p{Lu})?\b", "$1 $2 $3")
    return _words(
        pl.when(text.str.contains(r"^ *[A-Z--AEIOUY]{4}$"))
        .then(text.str.replace_all("", " "))
        .when(text.str.contains(r"\p{Lu}{4}"))
        .then(text)
        .otherwise(apart)
    )
