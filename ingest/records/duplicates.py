"""Finding the versions that describe the same work."""

import polars as pl

from bibclust.arrays import Ints
from bibclust.ingest.grouping import Groups
from bibclust.ingest.match_keys import (
    first_word,
    name_words,
    number,
    page_number,
    plain_words,
    surname_first,
    volume_number,
)
from bibclust.ingest.records import evidence
from bibclust.ingest.records.versions import DATABASES

WINDOW = 6
"""How many of its successors in a block a version is compared with."""

_SHARED_BY_MANY = ["isbn", "issn"]
_ROUNDS = {
    evidence.SAME_ID: ["doc_id"],
    evidence.SAME_PLACE: ["doc_id"],
    evidence.SAME_TITLE: ["doc_id", "doi", "volume"],
}


def find_duplicates(versions: pl.DataFrame, identifiers: pl.DataFrame) -> Ints:
    """For each version, the first version of the same work.

    Versions that have a `doc_id` stay with it, and two such records are never joined.
    `identifiers` has a `version` (a row number) and an `id`, as "scheme:value".
    """
    table = versions.with_row_index("version").with_columns(
        # Within one numbering, different ids are different works.
        numbering=pl.when(pl.col("key").is_not_null()).then(
            pl.when(pl.col("source").is_in(DATABASES))
            .then("source")
            .otherwise("file")
            .fill_null("")
        ),
        is_new=pl.col("doc_id").is_null(),
        volume=volume_number(pl.col("volume")),
    )
    groups = Groups(table.select("doc_id", "doi", "volume"))
    groups.join_equal(table["doc_id"])
    groups.join(*_copies(table), ["doc_id"])
    ids = _shared_ids(table, identifiers)
    by_content = table["numbering"].n_unique() > 1 or table["numbering"].has_nulls()
    if not by_content:
        table = table.filter(pl.col("version").is_in(ids["version"].implode()))
    if table.height:
        table = _comparable(table)
        pairs = evidence.by_id(_side_by_side(_id_pairs(table, ids), table))
        groups.join_in_rounds(pairs.to_numpy(), _ROUNDS)
    if by_content:
        table = table.with_columns(group=pl.Series(groups.firsts()))
        pairs = evidence.by_content(_side_by_side(_content_pairs(table), table))
        groups.join_in_rounds(pairs.to_numpy(), _ROUNDS)
    return groups.firsts()


def _copies(table: pl.DataFrame) -> tuple[Ints, Ints]:
    """Versions that another file has too, letter for letter, however little they say."""
    copies = table.filter(pl.col("fingerprint").is_duplicated()).drop_nulls("fingerprint")
    copies = copies.with_columns(turn=pl.col("version").cum_count().over("file", "fingerprint"))
    firsts = copies.select(pl.col("version").first().over("fingerprint", "turn"))
    return firsts["version"].to_numpy(), copies["version"].to_numpy()


def _shared_ids(table: pl.DataFrame, identifiers: pl.DataFrame) -> pl.DataFrame:
    others = identifiers.filter(~pl.col("scheme").is_in(_SHARED_BY_MANY))
    ids = pl.concat(
        [
            table.select("version", id="key"),
            table.select("version", id="doi"),
            others.select("version", id=pl.format("{}:{}", "scheme", "value")),
            others.filter(pl.col("value").str.contains(r"\D")).select("version", id="value"),
        ]
    )
    is_shared = pl.col("id").is_duplicated()
    return ids.drop_nulls().filter(is_shared).unique().filter(is_shared)


def _comparable(table: pl.DataFrame) -> pl.DataFrame:
    # Scopus follows a title with its translation, and WoS marks a retraction in front.
    title = pl.col("title").str.replace(r"(?i)^retracted(?: article)?: |;? \[[^\[\]]{20,}\]$", "")
    umlauts = {"ae": "a", "oe": "o", "ue": "u"}
    reduced = table.with_columns(surname_first(table["first_author"])).select(
        *("version", "is_new", "numbering", "source", "key", "doi", "year", "volume"),
        title=plain_words(title),
        name=name_words(pl.col("first_author")).str.replace_many(umlauts),
        venue=plain_words(pl.coalesce("venue", "venue_short")),
        issue=number(pl.col("issue")),
        page=page_number(pl.col("first_page")),
        last_page=page_number(pl.col("last_page")),
        article=page_number(pl.col("article_number")),
    )
    return reduced.with_columns(
        author=first_word(pl.col("name")).str.head(6),
        length=pl.col("last_page") - pl.col("page") + 1,
    )


def _id_pairs(table: pl.DataFrame, ids: pl.DataFrame) -> pl.DataFrame:
    return _neighbours(ids.join(table, on="version"), pl.col("id"), ["title", "author", "page"])


def _content_pairs(table: pl.DataFrame) -> pl.DataFrame:
    letters = pl.col("title").str.replace_all(" ", "", literal=True)
    table = table.with_columns(letters=letters)
    place = ["year", "volume", "issue", "page", "author"]
    by_author = pl.format("{} {}", "author", "year")
    by_page = pl.format("{} {}", "volume", pl.coalesce("page", "article"))
    blocks = [
        _neighbours(table, pl.col("letters").str.head(24), ["letters", *place]),
        _neighbours(table, pl.col("letters").str.tail(24), ["author", *place]),
        _neighbours(table, by_author, ["letters", *place]),
        _neighbours(table, by_page, ["year", "author", "letters"]),
    ]
    return pl.concat(blocks).unique().sort("left", "right")


def _neighbours(table: pl.DataFrame, block: pl.Expr, order: list[str]) -> pl.DataFrame:
    """Pairs that are close together within a block: a block of any size costs linear time."""
    ordered = (
        table.with_columns(block=block)
        .filter(pl.col("block").is_not_null() & pl.col("block").is_duplicated())
        .sort("block", *order, "version")
    )
    version, is_new = pl.col("version"), pl.col("is_new")
    return pl.concat(
        ordered.lazy()
        .select(
            left=pl.min_horizontal(version, version.shift(step)),
            right=pl.max_horizontal(version, version.shift(step)),
            is_pair=(pl.col("block") == pl.col("block").shift(step))
            & (is_new | is_new.shift(step)),
        )
        .filter("is_pair")
        .drop("is_pair")
        for step in range(1, WINDOW + 1)
    ).collect(engine="in-memory")


def _side_by_side(pairs: pl.DataFrame, table: pl.DataFrame) -> pl.LazyFrame:
    """Each pair with the fields of both versions, those of the second ending in "_right"."""
    fields = table.lazy()
    return (
        pairs.lazy()
        .join(fields, left_on="left", right_on="version", maintain_order="left")
        .join(fields, left_on="right", right_on="version", maintain_order="left")
    )
