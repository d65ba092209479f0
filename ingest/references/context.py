"""What only the whole collection can tell of a description, and its texts as numbers."""

import numpy as np
import polars as pl

from bibclust.ingest.doi import doi_stem
from bibclust.ingest.interning import intern
from bibclust.ingest.references.comparison import Description, Descriptions
from bibclust.ingest.references.descriptions import code
from bibclust.ingest.references.wording import Texts

_TEXTS = ["author", "title", "source"]
_MOST_VOLUMES = 4
"""A source that is cited by volume and has no more than this may be one work."""

_COMMON = 5
"""A source that is cited under more names than this, and in more years, is no one book's title."""


def in_context(table: pl.DataFrame) -> tuple[pl.DataFrame, Descriptions]:
    """The table with all the fields of a `Description`, and those as the kernels take them."""
    table, texts = _with_numbered_texts(_with_own_dois(_without_pasted_endings(table)))
    source, has_volume = pl.col("source"), pl.col("volume").is_not_null()
    is_serial, is_common = (source.is_in(part.implode()) for part in _generic_sources(table))
    # "[Anonymous], 2010, NATURE" names no one work.
    is_bare = pl.all_horizontal(pl.col("doi", "author", "title", "page").is_null())
    is_unnamed = pl.col("is_one_word") | is_serial | is_common & pl.col("year").is_null()
    table = table.with_columns(
        heading=pl.coalesce("title", "source"),
        doi_letters=code(pl.col("doi").str.replace_many(list("-_./"), [""])),
        is_chapter=pl.col("type") == "chapter",
        is_generic=(is_serial | is_common).fill_null(False),
        is_vague=is_bare & ~pl.col("is_record") & (source.is_null() | is_unnamed & ~has_volume),
    )
    dois = intern(pl.concat([pl.Series([""]), table["doi"].fill_null("")]))[0][1:]
    fields = table.with_columns(doi=dois).select(pl.col(Description._fields).cast(pl.Int32))
    layout = np.dtype([(name, np.int32) for name in Description._fields])
    rows = fields.fill_null(0).to_numpy(order="c", writable=True).view(layout).ravel()
    return table, Descriptions(rows, texts)


def _without_pasted_endings(table: pl.DataFrame) -> pl.DataFrame:
    """Take "/pdf" or ".v1" off the DOI of a reference, where the rest is a DOI that is known."""
    doi, stem = pl.col("doi"), pl.col("stem")
    cited = table.select(doi.drop_nulls()).with_columns(stem=doi_stem(doi))
    pasted = cited.filter(stem != doi).join(cited, left_on="stem", right_on="doi", how="semi")
    pasted = pasted.join(table.filter("is_record"), on="doi", how="anti").unique()
    return table.with_columns(doi.replace(pasted["doi"], pasted["stem"]))


def _with_own_dois(table: pl.DataFrame) -> pl.DataFrame:
    """Leave a DOI that several records share to the book, and to references to the whole of it.

    Each of the other records gets a DOI that nothing cites, so that those references pass it by.
    """
    doi, work = pl.col("doi"), pl.col("work")
    sharing = table.filter("is_record", doi.is_not_null()).filter(work.n_unique().over("doi") > 1)
    parts = sharing.filter(pl.col("type").ne_missing("book"))
    if parts.is_empty():
        return table
    is_shared = doi.is_in(parts["doi"].implode())
    names_a_part = pl.any_horizontal(
        pl.col("page") > 1,
        pl.col("volume").is_not_null(),
        pl.coalesce("title", "source").is_in(parts["title"].implode()),
    )
    return table.with_columns(
        doi=pl.when(is_shared & work.is_in(parts["work"].implode()))
        .then(pl.format("{}#{}", doi, work))
        .when(is_shared & names_a_part & ~pl.col("is_record"))
        .then(None)
        .otherwise(doi)
    )


def _with_numbered_texts(table: pl.DataFrame) -> tuple[pl.DataFrame, Texts]:
    codes, texts = intern(pl.concat([pl.Series([""]), *table.select(_TEXTS).fill_null("")]))
    numbers = pl.DataFrame(np.split(codes[1:], len(_TEXTS)), _TEXTS).select(
        pl.all().replace(0, None)
    )
    letters = np.frombuffer(texts.str.join(" ").cast(pl.Binary).item() + b"  ", np.uint8)
    sizes = texts.str.len_bytes().to_numpy().astype(np.int64) + 1
    starts = np.append(0, np.cumsum(sizes))
    return table.with_columns(numbers), Texts(letters, starts)


def _generic_sources(table: pl.DataFrame) -> tuple[pl.Series, pl.Series]:
    """The journals and series, which are cited by volume, and the sources that are `_COMMON`."""
    volume = pl.col("volume")
    sources = table.group_by("source").agg(
        pl.len(), numbered=volume.count(), first=volume.min(), last=volume.max()
    )
    is_by_volume = (3 * pl.col("numbered") >= pl.col("len")) & (pl.col("first") < pl.col("last"))
    serial = sources.filter(is_by_volume, pl.col("last") > _MOST_VOLUMES)
    frequent = sources.filter(pl.col("len") > _COMMON).join(serial, on="source", how="anti")
    common = (
        table.select("source", "name", "year")
        .join(frequent, on="source", how="semi")
        .group_by("source")
        .agg(pl.col("name", "year").n_unique())
        .filter(pl.col("name") > _COMMON, pl.col("year") > _COMMON)
    )
    return serial["source"], common["source"]
