"""Finding the versions that describe the same work."""

from collections.abc import Sequence

import polars as pl

from bibclust.core.arrays import Ints
from bibclust.ingest import match_keys
from bibclust.ingest.doi import doi_stem
from bibclust.ingest.records import rules, titles
from bibclust.ingest.records.chains import connected, upheld
from bibclust.ingest.records.versions import DATABASES, is_preprint

WINDOW = 6
"""How many of its successors in a block a version is compared with."""

CHAIN_WINDOW = 50
"""The same within a chain of matches, where every contradiction counts."""

_SHARED_BY_MANY = ["isbn", "issn"]


def find_duplicates(versions: pl.DataFrame, identifiers: pl.DataFrame) -> tuple[Ints, pl.DataFrame]:
    """For each version the first version of the same work, and the verdicts on pairs of versions.

    `identifiers` has the `scheme` and `value` of further ids of a `version`, a row number.
    """
    table = _comparable(versions)
    ids = _shared_ids(table, identifiers)
    sharing = ids.join(table, on="version")
    pairs = _neighbours(
        sharing, pl.col("id"), ["title", "author", "page"], carried=["id", "scheme"]
    )
    by_id = rules.by_id(_side_by_side(pairs, table))
    by_content = rules.by_content(_side_by_side(_content_pairs(table, by_id), table))
    verdicts = pl.concat([_copies(versions), by_id, by_content], how="diagonal_relaxed")

    matches = verdicts.filter(status=rules.MERGED)
    chains = connected(table.height, matches)
    chained = table.with_columns(chain=chains)
    retitled = chained["chain"].gather(matches.filter(rules.allows_other_title())["left"])
    chained = chained.with_columns(has_other_title=pl.col("chain").is_in(retitled.implode()))
    originals = chained.filter(pl.struct("chain", "fingerprint").is_first_distinct())
    pairs = _neighbours(originals, pl.col("chain"), ["title", "doi"], CHAIN_WINDOW)
    barriers = rules.barriers(_side_by_side(pairs, chained))
    return connected(table.height, upheld(matches, barriers, chains)), verdicts


def _comparable(versions: pl.DataFrame) -> pl.DataFrame:
    # Within one numbering, a database's or a table's, different ids are different works.
    has_key, is_database = pl.col("key").is_not_null(), pl.col("source").is_in(DATABASES)
    numbering = (
        pl.when(is_database & (has_key | pl.col("doi").is_not_null()))
        .then("source")
        .when(has_key)
        .then(pl.col("file").fill_null(""))
    )
    has_isbn = pl.col("doi").str.contains(r"[/.]97[89]-?[0-9]")
    return (
        versions.with_columns(match_keys.surname_first(versions["first_author"]))
        .lazy()
        .with_row_index("version")
        .select(
            *("version", "source", "file", "key", "doi", "year", "type", "fingerprint"),
            **titles.comparable(pl.col("title")),
            numbering=numbering,
            stem=doi_stem(pl.col("doi")),
            name=match_keys.name_words(pl.col("first_author")),
            venue=match_keys.plain_words(pl.coalesce("venue", "venue_short")),
            volume=match_keys.volume_number(pl.col("volume")),
            issue=match_keys.number(pl.col("issue")),
            page=match_keys.page_number(pl.col("first_page")),
            last_page=match_keys.page_number(pl.col("last_page")),
            article=match_keys.page_number(pl.col("article_number")),
            is_preprint=is_preprint(),
            is_in_book=(pl.col("type").is_in(["book", "chapter"]) | has_isbn).fill_null(False),
        )
        .with_columns(
            author=match_keys.first_word(pl.col("name")).str.head(6),
            length=pl.col("last_page") - pl.col("page") + 1,
            is_in_press=pl.col("volume").is_null() & pl.col("page").is_null(),
        )
        .collect()
    )


def _copies(versions: pl.DataFrame) -> pl.DataFrame:
    """Versions that another file has too, letter for letter, however little they say."""
    copies = versions.with_row_index("right").filter(pl.col("fingerprint").is_duplicated())
    return (
        copies.with_columns(turn=pl.col("right").cum_count().over("file", "fingerprint"))
        .select("right", left=pl.col("right").first().over("fingerprint", "turn"))
        .filter(pl.col("left") != pl.col("right"))
        .with_columns(status=pl.lit(rules.MERGED), reason=pl.lit("identical copy"))
        .with_columns(grade=int(rules.Grade.COPY), rank=0)
    )


def _shared_ids(table: pl.DataFrame, identifiers: pl.DataFrame) -> pl.DataFrame:
    """Each `version` with each `id` that it shares, and the id's `scheme` as a reader knows it."""
    others = identifiers.filter(~pl.col("scheme").is_in(_SHARED_BY_MANY))
    scheme = pl.col("scheme").replace_strict({"pmid": "PubMed id", "doi": "DOI"}, default="id")
    is_telling = pl.col("value").str.contains("[^0-9]")
    ids = pl.concat(
        [
            table.select("version", id="stem", scheme=pl.lit("DOI")),
            others.select("version", id=pl.format("{}:{}", "scheme", "value"), scheme=scheme),
            others.filter(is_telling).select("version", id="value", scheme=scheme),
            table.select("version", id="key", scheme=pl.lit("id")),
        ]
    ).drop_nulls()
    is_shared = pl.col("id").is_duplicated()
    distinct = ids.filter(is_shared).unique(["version", "id"], keep="first", maintain_order=True)
    return distinct.filter(is_shared).with_columns(pl.col("scheme").first().over("id"))


def _content_pairs(table: pl.DataFrame, by_id: pl.DataFrame) -> pl.DataFrame:
    """The pairs that are worth comparing, but for those that an id has joined."""
    letters = pl.col("title").str.replace_all(" ", "", literal=True)
    # Equal titles are brought together by their hash, and then ordered by where they appeared.
    table = table.with_columns(
        start=letters.str.head(24), end=letters.str.tail(24), whole=letters.hash()
    )
    place = ["year", "volume", "page"]
    # Within one numbering only a preprint or a book may merge, with the same author's like title.
    # For the other records, the nearest such title shows whether a duplicate is to be suspected.
    may_merge = (pl.col("is_preprint") | pl.col("type").eq_missing("book")).any().over("author")
    blocks = [
        _neighbours(rows, pl.format("{} {}", "author", part), ["title", *place], window)
        for rows, window in [(table, 1), (table.filter(may_merge), WINDOW)]
        for part in (pl.col("start").str.head(12), pl.col("end"))
    ]
    # Many of an author's papers may sort between a book's title and the same with its subtitle.
    books = table.filter(type="book")
    blocks.append(_neighbours(books, pl.format("{} {}", "author", "year"), ["title"]))
    numbering = table["numbering"]
    if numbering.n_unique() > 1 or numbering.has_nulls():
        by_page = pl.format("{} {}", "volume", pl.coalesce("page", "article"))
        more = [
            _neighbours(table, pl.col("start"), ["whole", *place, "author"]),
            _neighbours(table, pl.col("end"), ["author", *place]),
            _neighbours(table, pl.format("{} {}", "author", "year"), ["start", "page"]),
            _neighbours(table, by_page, ["year", "author"]),
        ]
        across = pl.concat(more)
        is_within = numbering.gather(across["left"]) == numbering.gather(across["right"])
        blocks.append(across.filter(~is_within.fill_null(False)))
    joined = by_id.filter(status=rules.MERGED)
    return pl.concat(blocks).unique().join(joined, on=["left", "right"], how="anti")


def _neighbours(
    table: pl.DataFrame,
    block: pl.Expr,
    order: list[str],
    window: int = WINDOW,
    carried: Sequence[str] = (),
) -> pl.DataFrame:
    """Pairs that are close together within a block, so that one of any size costs linear time."""
    ordered = (
        table.select("version", *order, *carried, block=block)
        .drop_nulls("block")
        .with_columns(pl.col("block").hash())
        .filter(pl.col("block").is_duplicated())
        .sort("block", *order, "version")
    )
    pairs = []
    for step in range(1, window + 1):
        ends = pl.col("version"), pl.col("version").shift(step)
        pair = ordered.select(*carried, left=pl.min_horizontal(ends), right=pl.max_horizontal(ends))
        pairs.append(pair.filter(ordered["block"] == ordered["block"].shift(step)))
        if pairs[-1].is_empty():
            break
    return pl.concat(pairs)


def _side_by_side(pairs: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    """Each pair with the fields of both versions, those of the second ending in "_right"."""
    right = table[pairs["right"]].select(pl.all().name.suffix("_right"))
    return pairs.hstack(table[pairs["left"]]).hstack(right)
