"""One spelling for the values that every source writes in its own way."""

import html
import re

import polars as pl

from bibclust.core.schema import on_all_cores
from bibclust.files import tidy, whole_number
from bibclust.ingest.doi import clean_doi, is_doi

ROUNDED = "is an id that a spreadsheet has rounded; format the column as text"

# The first rule that fits decides, so "Article; Book Chapter" is a chapter.
_TYPES = {
    "book review": r"book.?review",
    "correction": r"errat|correct|corrigend|retraction",
    "meeting abstract": r"abstract|^abst$",
    "chapter": r"chap|incollection|inbook|book.?(section|part)",
    "editorial": r"editorial|conference review",
    "letter": r"letter",
    "review": r"(?<!peer.)review|survey|meta.?analysis",
    "preprint": r"preprint|posted.content|unpublished|^unpb$",
    "conference paper": r"^(?!article).*(conf|proceeding|cpaper|congress)",
    "note": r"\bnote\b|comment|discussion|news",
    "article": r"article|^e?jour|^jfull$|data paper",
    "book": r"book|monograph",
    "thesis": r"thes|dissertation",
    "report": r"report|^rprt$",
    "dataset": r"data",
}
_LANGUAGES = {
    "Arabic": "ar ara",
    "Chinese": "zh chi zho zh-cn",
    "Czech": "cs cze ces",
    "Dutch": "nl dut nld",
    "English": "en eng en-us en-gb",
    "French": "fr fre fra",
    "German": "de ger deu",
    "Indonesian": "id ind",
    "Italian": "it ita",
    "Japanese": "ja jpn",
    "Korean": "ko kor",
    "Persian": "fa per fas",
    "Polish": "pl pol",
    "Portuguese": "pt por",
    "Russian": "ru rus",
    "Spanish": "es spa",
    "Turkish": "tr tur",
    "Ukrainian": "uk ukr",
}
_INLINE_TAG = r"(?i)</?(?:jats:)?(?:i|b|u|em|strong|sub|sup|inf|scp?|italic|bold|span)(?: [^<>]*)?>"
_OTHER_TAG = r"(?i)</?(?:(?:jats|mml|ns[0-9]):[a-z-]+(?: [^<>]*)?|p|br|div|h[1-6]|title|sec) ?/?>"
_ENTITY = r"&(?:amp;)?#?[0-9A-Za-z]{2,8};"


def work_types(stated: pl.Series) -> pl.Series:
    """Each source's word for a kind of work, in one small vocabulary."""
    names = {
        text: next(
            (n for n, rule in _TYPES.items() if re.search(rule, text[:200].lower())), "other"
        )
        for text in stated.drop_nulls().unique()
    }
    return stated.replace(names)


def language(stated: pl.Expr) -> pl.Expr:
    names = {code: name for name, codes in _LANGUAGES.items() for code in codes.split()}
    return stated.str.to_lowercase().replace_strict(names, default=stated)


def without_markup(texts: pl.Series) -> pl.Series:
    """Text without the HTML and JATS tags and entities that publishers leave in it."""
    if not texts.str.contains(f"<[/a-zA-Z]|{_ENTITY}").any():
        return texts
    entities = texts.str.extract_all(_ENTITY).explode().drop_nulls().unique()
    plain = texts.str.replace_many(
        {e: html.unescape(html.unescape(e)) for e in ["&amp;", *entities]}, leftmost=True
    )
    return plain.str.replace_all(_INLINE_TAG, "").str.replace_all(_OTHER_TAG, " ")


def page_range(pages: pl.Expr) -> dict[str, pl.Expr]:
    """The first and last page of "736-741" or "736--741"."""
    return {
        "first_page": pages.str.extract(r"^\s*(?:pp?\. ?)?([^\s,;\p{Pd}]+)"),
        "last_page": pages.str.extract(r"^[^,;\p{Pd}]+\p{Pd}+\s*([^\s,;]+)"),
    }


def full_name(surname: pl.Expr, given: pl.Expr) -> pl.Expr:
    return pl.concat_str(tidy(surname), tidy(given), separator=", ", ignore_nulls=True)


def orcid(text: pl.Expr) -> pl.Expr:
    """The author id of the ORCID in a text."""
    digits = text.str.extract(r"(?i)\b((?:[0-9]{4}-?){3}[0-9]{3}[0-9X])\b").str.to_uppercase()
    return "orcid:" + digits.str.replace(r"^(.{4})-?(.{4})-?(.{4})-?", "$1-$2-$3-")


def bare_ids(texts: pl.Series) -> pl.Series:
    """Ids from a user's table as the databases' readers spell them, so that the two join."""
    text = pl.col("text")
    is_odd = text.str.contains("/", literal=True) | text.str.ends_with(".0")
    odd = on_all_cores(texts.to_frame("text"), is_odd).arg_true()
    other = whole_number(text).str.replace(r"^https?://openalex\.org/(?:works/)?", "")
    bare = pl.coalesce(pl.when(is_doi(text)).then(clean_doi(text)), other)
    spellings = texts.gather(odd).to_frame("text").select(bare).to_series()
    return texts.clone().scatter(odd, spellings) if len(odd) else texts


def reference_to(id: pl.Expr, wording: pl.Expr) -> dict[str, pl.Expr]:
    """`grammar` and `text` of a reference that is known by its id, or else by its wording."""
    return {
        "grammar": pl.when(id.is_null()).then(pl.lit("free")).otherwise(pl.lit("id")),
        "text": pl.coalesce(id, tidy(wording.str.replace_all("</?[a-z][^<>]*>", ""))),
    }


def wording_of_parts() -> pl.Expr:
    """A reference string, from those columns of a cited work that the table has."""
    parts = ["first_author", "year", "title", "venue", "volume", "first_page"]
    present = pl.selectors.by_name(parts, require_all=False)
    return pl.concat_str(present, separator=", ", ignore_nulls=True)
