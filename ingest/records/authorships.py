"""Choosing one byline for a merged record, and moving ids and affiliations over to it."""

import polars as pl

from bibclust.ingest.match_keys import first_word, name_words, surname_first

_VERSION = ["doc_id", "rank"]


def merged_bylines(
    authorships: pl.DataFrame, affiliations: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The fullest published byline with the ids of all versions, and the fullest affiliations.

    Affiliations are not pooled: each database spells an institution in its own way, and it would
    be counted twice.
    """
    named = authorships.with_columns(surname=surname_first(authorships["name"])).with_columns(
        surname=first_word(name_words(pl.col("surname")))
    )
    byline = _of_best_version(
        named, pl.first("is_published"), pl.len(), pl.col("name").str.count_matches(r"\p{Ll}").sum()
    )
    places = _places(named, byline)
    ids = (
        named.join(places, on=[*_VERSION, "position"])
        .group_by("doc_id", position="place")
        .agg(pl.col("ids").explode().drop_nulls().unique().sort())
    )
    fullest = _of_best_version(
        affiliations, *(pl.col(name).count() > 0 for name in ("position", "country", "institution"))
    )
    placed = fullest.join(places, on=[*_VERSION, "position"], how="left", maintain_order="left")
    return (
        byline.drop("ids").join(ids, on=["doc_id", "position"], how="left"),
        placed.with_columns(position="place"),
    )


def _of_best_version(table: pl.DataFrame, *merits: pl.Expr) -> pl.DataFrame:
    named = {f"merit_{index}": merit for index, merit in enumerate(merits)}
    best = (
        table.group_by(_VERSION)
        .agg(**named)
        .sort(*named, "rank", descending=[*[True] * len(named), False])
        .unique("doc_id", keep="first")
    )
    return table.join(best, on=_VERSION, how="semi", maintain_order="left")


def _places(named: pl.DataFrame, byline: pl.DataFrame) -> pl.DataFrame:
    """The place in the chosen byline of each author of each version, where the names show it."""
    places = byline.select("doc_id", "surname", place="position")
    single = places.filter(pl.struct("doc_id", "surname").is_unique())
    written = pl.col("name").str.normalize("NFKD").str.to_lowercase().str.replace_all(r"\P{L}", "")
    # A version may write the given name first, or only a part of a double surname.
    is_in_place = (
        pl.col("surname").eq_missing(pl.col("surname_there"))
        | written.str.contains(pl.col("surname_there"), literal=True) & pl.col("place").is_null()
    )
    return (
        named.join(single, on=["doc_id", "surname"], how="left")
        .join(
            places.rename({"place": "position"}),
            on=["doc_id", "position"],
            how="left",
            suffix="_there",
        )
        .select(
            *_VERSION, "position", place=pl.when(is_in_place).then("position").otherwise("place")
        )
        .drop_nulls("place")
        .unique([*_VERSION, "position"])
    )
