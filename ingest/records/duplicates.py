"""Finding the versions that describe the same work."""

import polars as pl

from bibclust.core.arrays import Ints
from bibclust.ingest import match_keys
from bibclust.ingest.grouping import Groups
from bibclust.ingest.records import rules as evidence
from bibclust.ingest.records.versions import DATABASES

WINDOW = 6
"""How many of its successors in a block a version is compared with."""

_SHARED_BY_MANY = ["isbn", "issn"]
_ROUNDS = {
    evidence.SAME_ID: [],
    evidence.SAME_PLACE: [],
    evidence.SAME_TITLE: ["doi", "volume", "page"],
}


def find_duplicates(versions: pl.DataFrame, identifiers: pl.DataFrame) -> Ints:
    """For each version, the first version of the same work.

    Versions that have a `doc_id` stay with it, and two such records are never joined.
    `identifiers` has the `scheme` and `value` of further ids of a `version`, a row number.
    """
    # Within one numbering, a database's or a table's, different ids are different works.
    has_key, is_database = pl.col("key").is_not_null(), pl.col("source").is_in(DATABASES)
    table = versions.with_row_index("version").with_columns(
        numbering=pl.when(is_database & (has_key | pl.col("doi").is_not_null()))
        .then("source")
        .when(has_key)
        .then(pl.col("file").fill_null("")),
        is_new=True,
        volume=match_keys.volume_number(pl.col("volume")),
        page=match_keys.page_number(pl.col("first_page")),
    )
    # Databases may paginate a paper differently, so only pages that no id vouches for are marks.
    page = pl.when(pl.col("key").is_null() & pl.col("doi").is_null() & (pl.col("page") > 1))
    groups = Groups(table.select("doi", "volume", page=page.then("page")))
    groups.join(*_copies(table))
    ids = _shared_ids(table, identifiers)
    by_content = table["numbering"].n_unique() > 1 or table["numbering"].has_nulls()
    if not by_content:
        table = table.filter(pl.col("version").is_in(ids["version"].implode()))
    if not table["is_new"].any():
        return groups.firsts()
    table = _comparable(table)
    pairs = _neighbours(ids.join(table, on="version"), pl.col("id"), ["title", "author", "page"])
    groups.join_in_rounds(evidence.by_id(_side_by_side(pairs, table)).to_numpy(), _ROUNDS)
    if by_content:
        table = table.with_columns(group=groups.firsts())
        pairs = _content_pairs(table)
        groups.join_in_rounds(evidence.by_content(_side_by_side(pairs, table)).to_numpy(), _ROUNDS)
    return groups.firsts()


def _copies(table: pl.DataFrame) -> tuple[Ints, Ints]:
    """Versions that another file has too, letter for letter, however little they say."""
    copies = table.filter(pl.col("fingerprint").is_duplicated()).drop_nulls("fingerprint")
    copies = copies.with_columns(turn=pl.col("version").cum_count().over("file", "fingerprint"))
    firsts = copies.select(pl.col("version").first().over("fingerprint", "turn"))
    return firsts["version"].to_numpy(), copies["version"].to_numpy()


def _shared_ids(table: pl.DataFrame, identifiers: pl.DataFrame) -> pl.DataFrame:
    """Each `version` with each `id` that it shares, if a new version is among those that do."""
    others = identifiers.filter(~pl.col("scheme").is_in(_SHARED_BY_MANY))
    ids = pl.concat(
        [
            table.select("version", id="key"),
            table.select("version", id="doi"),
            others.select("version", id=pl.format("{}:{}", "scheme", "value")),
            others.filter(pl.col("value").str.contains("[^0-9]")).select("version", id="value"),
        ]
    ).drop_nulls()
    is_shared = pl.col("id").is_duplicated()
    ids = ids.filter(is_shared).unique().filter(is_shared)
    new = ids["id"].filter(table["is_new"].gather(ids["version"]))
    return ids.filter(pl.col("id").is_in(new.implode()))


def _comparable(table: pl.DataFrame) -> pl.DataFrame:
    # Scopus follows a title with its translation, and WoS marks a retraction in front.
    title = pl.col("title").str.replace(r"(?i)^retracted(?: article)?: |;? \[[^\[\]]{20,}\]$", "")
    reduced = table.with_columns(match_keys.surname_first(table["first_author"])).select(
        *("version", "is_new", "numbering", "source", "key", "doi", "year", "volume", "page"),
        title=match_keys.plain_words(title),
        name=match_keys.name_words(pl.col("first_author")),
        venue=match_keys.plain_words(pl.coalesce("venue", "venue_short")),
        issue=match_keys.number(pl.col("issue")),
        last_page=match_keys.page_number(pl.col("last_page")),
        article=match_keys.page_number(pl.col("article_number")),
    )
    return reduced.with_columns(
        author=match_keys.first_word(pl.col("name")).str.head(6),
        length=pl.col("last_page") - pl.col("page") + 1,
    )


def _content_pairs(table: pl.DataFrame) -> pl.DataFrame:
    letters = pl.col("title").str.replace_all(" ", "", literal=True)
    # Equal titles are brought together by their hash, and then ordered by where they appeared.
    table = table.with_columns(
        start=letters.str.head(24), end=letters.str.tail(24), whole=letters.hash()
    )
    place = ["year", "volume", "page", "author"]
    by_page = pl.format("{} {}", "volume", pl.coalesce("page", "article"))
    blocks = [
        _neighbours(table, pl.col("start"), ["whole", *place]),
        _neighbours(table, pl.col("end"), ["author", *place[:-1]]),
        _neighbours(table, pl.format("{} {}", "author", "year"), ["start", "page"]),
        _neighbours(table, by_page, ["year", "author"]),
    ]
    pairs = pl.concat(blocks)
    numbering = table["numbering"]
    is_one_numbering = numbering.gather(pairs["left"]) == numbering.gather(pairs["right"])
    return pairs.filter(~is_one_numbering.fill_null(False)).unique().sort("left", "right")


def _neighbours(table: pl.DataFrame, block: pl.Expr, order: list[str]) -> pl.DataFrame:
    """Pairs that are close together within a block, so that one of any size costs linear time."""
    ordered = (
        table.select("version", "is_new", *order, block=block)
        .drop_nulls("block")
        .with_columns(pl.col("block").hash())
        .filter(pl.col("block").is_duplicated())
        .sort("block", *order, "version")
    )
    version, blocks, is_new = (ordered[name] for name in ("version", "block", "is_new"))
    pairs = [
        pl.DataFrame({"one": version, "other": version.shift(step)}).filter(
            (blocks == blocks.shift(step)) & (is_new | is_new.shift(step))
        )
        for step in range(1, WINDOW + 1)
    ]
    return pl.concat(pairs).select(left=pl.min_horizontal("*"), right=pl.max_horizontal("*"))


def _side_by_side(pairs: pl.DataFrame, table: pl.DataFrame) -> pl.LazyFrame:
    """Each pair with the fields of both versions, those of the second ending in "_right"."""
    fields = table.lazy()
    return (
        pairs.lazy()
        .join(fields, left_on="left", right_on="version", maintain_order="left")
        .join(fields, left_on="right", right_on="version", maintain_order="left")
    )
