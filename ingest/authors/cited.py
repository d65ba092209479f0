"""The first authors of works that are only cited: authors of records, or people of their own."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID
from bibclust.ingest.authors.bylines import Bylines
from bibclust.ingest.authors.cited_names import label_of, labelled
from bibclust.ingest.authors.mentions import AT
from bibclust.ingest.interning import intern
from bibclust.names.matching import matching_keys

_SAFE_ODDS = 0.0
_CAREER = 50  # years; a work older than this at someone's first record is not theirs
_STEM = r"^[^,]*,(?: .)?"  # of a label: the surname and first initial


def cited_mentions(
    corpus: Corpus,
    bylines: Bylines,
    previous: Corpus | None,
    origins: pl.Series | None,
    named: Sequence[int],
) -> pl.DataFrame:
    works = corpus.documents.slice(corpus.record_count)
    works = works.select("doc_id", "year", name="first_author").rechunk().drop_nulls("name")
    if works.is_empty():
        return works.select("doc_id", "name", label="name")
    if previous is None:
        works = _with_writers(corpus, *labelled(works, bylines), bylines)
        works = works.with_columns(
            pl.col("person").fill_null(_outsiders(works["label_id"], bylines))
        )
    else:
        works = _updated(corpus, _with_earlier(works, previous, origins), bylines, previous, named)
    return works.select("doc_id", "name", "label", "person")


def _outsiders(label_ids: pl.Series, bylines: Bylines) -> pl.Series:
    """A `person` for each label, above the numbers that authors of records can have."""
    return label_ids.cast(pl.Int64) + 2 * bylines.table.height


def _with_earlier(works: pl.DataFrame, previous: Corpus, origins: pl.Series | None) -> pl.DataFrame:
    """Add the `earlier` author_id of each work that was there before under the same name."""
    cited, names = previous.cited_authorships, previous.documents["first_author"].rechunk()
    authors = pl.repeat(None, names.len(), dtype=ID, eager=True)
    authors.scatter(cited["doc_id"], cited["author_id"])
    doc_ids = works["doc_id"]
    was = doc_ids.set(doc_ids >= names.len(), None) if origins is None else origins.gather(doc_ids)
    is_same = names.gather(was) == works["name"]
    return works.with_columns(earlier=pl.when(is_same).then(authors.gather(was)))


def _updated(
    corpus: Corpus, works: pl.DataFrame, bylines: Bylines, previous: Corpus, named: Sequence[int]
) -> pl.DataFrame:
    """Decide the new works, and the old ones of the names that have news. The rest stay."""
    table, earlier = bylines.table, works["earlier"]
    stems = bylines.keys.select(label_of("whole", "first").str.extract(_STEM, 0)).to_series()
    labels = previous.authors["key"].str.splitn(AT, 2).struct[0].rechunk()
    news = [
        stems.gather(table.filter("is_redone")["name_id"]),
        labelled(works.filter(earlier.is_null()), bylines)[0]["label"],
        labels.gather(list(named)),
    ]
    changed = pl.concat(news).str.extract(_STEM, 0).unique().implode()
    is_touched = table["is_redone"] | stems.is_in(changed).gather(table["name_id"])
    is_stale = labels.str.extract(_STEM, 0).is_in(changed).fill_null(False)
    is_stale.scatter(table["earlier"].filter(is_touched).drop_nulls().unique(), True)
    is_open = is_stale.gather(earlier).fill_null(True)
    redone = _with_writers(corpus, *labelled(works.filter(is_open), bylines), bylines)

    people = _outsiders(pl.Series(intern(pl.concat([labels, redone["label"]]))[0]), bylines)
    redone = redone.with_columns(pl.col("person").fill_null(people.slice(labels.len())))
    writers = table.select("earlier", "person").drop_nulls().unique("earlier", keep="first")
    people.scatter(writers["earlier"], writers["person"])
    kept = earlier.set(is_open, None)
    rows = works["doc_id"].search_sorted(redone["doc_id"])
    return works.with_columns(
        label=labels.gather(kept).scatter(rows, redone["label"]),
        person=people.gather(kept).scatter(rows, redone["person"]),
    ).drop_nulls("person")


def _with_writers(
    corpus: Corpus, works: pl.DataFrame, names: pl.DataFrame, bylines: Bylines
) -> pl.DataFrame:
    """Add the `person` who wrote both the work and a record, where that is reasonably safe.

    It is when that person cites the work. It also is when the name fits no other author of a
    record, and is either rare or often cited by that person.
    """
    # References shorten names as a rule, so a shorter form is no reason for doubt. Another
    # surname is, even if it only lacks its second part, since no other evidence is weighed here.
    pairs = matching_keys(names, bylines.keys)
    pairs = pairs.with_columns(is_same=True, is_recut="is_reshaped")
    pairs = pairs.select(
        label_id="left",
        name_id=pl.col("right").cast(pl.Int32),
        odds=bylines.frequencies.log_odds(pairs),
    )
    table = _by_full_names(bylines)
    table = table.with_columns(debut=corpus.documents["year"].gather(table["citing_id"]))
    self_cited = _self_cited(corpus, works, table, pairs)
    # Two bearers of a name are enough to show that it is not one person's.
    bearers = table.group_by("name_id", "person").agg(pl.col("debut").min())
    bearers = bearers.sort("person").group_by("name_id").head(2)
    counts = pl.Series(np.bincount(works["label_id"].to_numpy()))
    sole = (
        pairs.join(bearers, on="name_id")
        .group_by("label_id", "person")
        .agg(pl.col("odds").max(), pl.col("debut").min())
        .join(
            self_cited.group_by("label_id", "person").len("own"),
            on=["label_id", "person"],
            how="left",
        )
        .with_columns(support=pl.col("own").fill_null(0) / pl.lit(counts).gather("label_id"))
        # A far-fetched reading of the name is no rival.
        .filter(pl.col("odds") > pl.col("odds").max().over("label_id") - 3)
        .unique("label_id", keep="none")
        .filter((pl.col("odds") >= _SAFE_ODDS) | (pl.col("support") >= 0.25))
        .select("label_id", "debut", by_name="person")
    )
    works = works.join(sole, on="label_id", how="left", maintain_order="left")
    works = works.join(self_cited.drop("label_id"), on="doc_id", how="left", maintain_order="left")
    is_timely = (pl.col("year") >= pl.col("debut") - _CAREER).fill_null(True)
    return works.with_columns(person=pl.coalesce("person", pl.when(is_timely).then("by_name")))


def _by_full_names(bylines: Bylines) -> pl.DataFrame:
    """Bylines with initials spelt out, so that a John once written "J." takes no James's works."""
    table = bylines.table.select("name_id", "person", citing_id="doc_id")
    is_full = (bylines.keys["first_length"] > 1).gather(table["name_id"])
    full = table.filter(is_full).group_by("person").agg(full=pl.col("name_id").min())
    return table.join(full, on="person", how="left", maintain_order="left").with_columns(
        name_id=pl.when(is_full).then("name_id").otherwise(pl.coalesce("full", "name_id"))
    )


def _self_cited(
    corpus: Corpus, works: pl.DataFrame, bylines: pl.DataFrame, pairs: pl.DataFrame
) -> pl.DataFrame:
    """`doc_id`, `label_id` and `person`, for the works that one fitting person cites."""
    # Joining on the name's block keeps a long byline from meeting each of a paper's references.
    pairs = pairs.with_columns(block=pl.col("name_id").min().over("label_id"))
    fitting = pairs.select("label_id", "block").unique()
    citers = bylines.join(pairs.select("name_id", "block").unique(), on="name_id")
    return (
        works.select("doc_id", "label_id")
        .join(fitting, on="label_id")
        .join(corpus.citations, left_on="doc_id", right_on="cited_id")
        .join(citers, on=["citing_id", "block"])
        .join(pairs, on=["label_id", "name_id"], how="semi")
        .select("doc_id", "label_id", "person")
        .unique()
        .unique("doc_id", keep="none")
    )
