"""Naming an author in a way that outlasts `add` and corrections, as an `author_id` does not.

An anchor is a place on a byline, or the key of a person who is known only from references.
"""

from collections.abc import Collection

import polars as pl

from bibclust.core.corpus import Corpus
from bibclust.errors import InputError

_LEAST_SCOPUS_ID = 10**9


def anchors_of(corpus: Corpus, author_ids: Collection[int]) -> dict[int, str]:
    for author_id in author_ids:
        if not 0 <= author_id < corpus.authors.height:
            raise InputError(f"There is no author {author_id}. The `authors` table lists them.")
    is_wanted = pl.col("author_id").is_in(list(author_ids))
    by_key = corpus.authors.filter(is_wanted).select("author_id", "@" + pl.col("key"))
    places = corpus.authorships.filter(is_wanted).unique("author_id", keep="first")
    by_place = places.select("author_id", pl.format("{}:{}", "doc_id", "position"))
    return dict(by_key.iter_rows()) | dict(by_place.iter_rows())


def anchored(roster: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    """A roster with this project's numbers in `ids` turned into anchors. Sources' ids stay."""
    numbers = {}
    for place, ids in roster.select("place", "ids").iter_rows():
        for text in ids:
            if text.isdecimal() and int(text) < _LEAST_SCOPUS_ID:
                numbers[text] = int(text)
                if numbers[text] >= corpus.authors.height:
                    raise InputError(
                        f"{place}: there is no author {text}. Take the number from the name "
                        "matches or the `authors` table, or leave the cell empty."
                    )
    anchors = anchors_of(corpus, set(numbers.values()))
    replacements = {text: anchors[number] for text, number in numbers.items()}
    return roster.with_columns(pl.col("ids").list.eval(pl.element().replace(replacements)))


def authors_at(corpus: Corpus, ids: Collection[str]) -> dict[str, list[int]]:
    """The authors that anchors and sources' ids name today. Ids that name nobody are left out."""
    if not ids:
        return {}
    text = pl.col("id")
    wanted = pl.DataFrame({"id": list(ids)})
    halves = text.str.split_exact(":", 1).struct.rename_fields(["doc_id", "position"])
    places = wanted.filter(text.str.contains(r"^[0-9]{1,9}:[0-9]{1,9}$")).with_columns(
        halves.struct.unnest().cast(pl.UInt32)
    )
    others = wanted.join(places, on="id", how="anti")
    found = [places.join(corpus.authorships, on=["doc_id", "position"])]
    if others.height:
        keys = others.with_columns(key=text.str.extract("^@(.*)"))
        found.append(keys.join(corpus.authors, on="key"))
        known = corpus.authorships.select("author_id", "ids").explode("ids").drop_nulls().unique()
        found.append(others.join(known, left_on=_bare(text), right_on=_bare(pl.col("ids"))))
    pairs = pl.concat(part.select("id", "author_id") for part in found).drop_nulls()
    return dict(pairs.group_by("id").agg(pl.col("author_id").unique().sort()).iter_rows())


def _bare(identifier: pl.Expr) -> pl.Expr:
    return identifier.str.replace(r"^.*[:/]", "").str.to_uppercase()
