"""Naming a person in terms that outlast `add` and corrections, as an `author_id` does not.

An `Authorship` is one person on one paper. A person is all their authorships, and is found again
as whoever has most of them.
"""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import polars as pl
from msgspec import Struct, structs
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus
from bibclust.core.schema import Schema, conform
from bibclust.errors import InputError
from bibclust.ingest.authors.mentions import mentions_of
from bibclust.ingest.keys import find_records
from bibclust.names import matches, parse
from bibclust.names.columns import word

_ADDRESS = r"^(https?://[^/]+/|doi: *)"
_SHORTEST_MISSPELT = 4  # letters; Li and Lu are two names


class Authorship(Struct, frozen=True, omit_defaults=True):
    record: str
    name: str
    """As it was written there."""
    ids: tuple[str, ...] = ()
    is_cited: bool = False
    """The work had no record, so its key may not last."""
    twin: int = 0
    """How many earlier names on the byline were written in just the same way."""
    coauthors: tuple[str, ...] = ()
    """The other names on the byline that could be taken for this one, its twins among them."""


Person = tuple[Authorship, ...]

_SCHEMA: Schema = {
    "record": pl.String,
    "name": pl.String,
    "ids": pl.List(pl.String),
    "is_cited": pl.Boolean,
    "twin": pl.UInt32,
    "coauthors": pl.List(pl.String),
}


def anchor_people(
    corpus: Corpus, author_ids: Sequence[int], names: Sequence[str] | None = None
) -> list[Person]:
    """Each author's authorships. If some fit the name by which the user meant them, only those.

    That way the anchor stays with the name if a merge is withdrawn. `names` are by default the
    authors' own.
    """
    for author_id in author_ids:
        if not 0 <= author_id < corpus.authors.height:
            raise InputError(f"There is no author {author_id}. The `authors` table lists them.")
    mentions = mentions_of(corpus)
    asked = pl.DataFrame({"person": pl.Series(author_ids, dtype=pl.Int64)}).with_row_index("entry")
    meant = corpus.authors["name"].gather(asked["person"]) if names is None else names
    theirs = asked.with_columns(name=pl.Series(meant, dtype=pl.String)).join(
        mentions.select("person", "position", written="name").with_row_index("row"), on="person"
    )
    theirs = theirs.join(_likeness(theirs["name"], theirs["written"]), ["name", "written"], "left")
    for preferred in pl.col("position").is_not_null(), pl.col("likeness").is_not_null():
        theirs = theirs.filter(preferred == preferred.any().over("entry"))
    rows = theirs.group_by("entry").agg(pl.col("row").sort()).sort("entry")["row"]
    return anchors_at(corpus, mentions, [part.to_numpy() for part in rows])


def find_people(corpus: Corpus, people: Sequence[Person]) -> list[int | None]:
    """The `author_id` that each has now. None if none of their authorships is left."""
    if not people:
        return []
    mentions = mentions_of(corpus)
    person, is_reassigned = mentions["person"].to_numpy(), mentions["is_reassigned"].to_numpy()
    found = (rows[rows >= 0] for rows in rows_at(corpus, mentions, people))
    return [majority(person[rows], is_reassigned[rows]) if len(rows) else None for rows in found]


def majority(people: Ints, is_reassigned: Ints) -> int:
    """Who has most of some mentions. In a tie, the person from whom the others were taken."""
    numbers, places, counts = np.unique(people, return_inverse=True, return_counts=True)
    return int(numbers[np.lexsort((np.bincount(places, is_reassigned), -counts))[0]])


def anchors_at(corpus: Corpus, mentions: pl.DataFrame, groups: Sequence[Ints]) -> list[Person]:
    """For each group of rows of the mentions, its authorships."""
    rows = pl.Series("row", np.concatenate([np.zeros(0, int), *groups])).cast(pl.UInt32)
    bylines = _bylines(mentions, mentions["doc_id"].gather(rows))
    chosen = rows.to_frame().join(bylines, on="row", maintain_order="left")
    alike = _alike(
        chosen.select("row", "doc_id", "name").unique(), bylines.rename({"row": "other"})
    )
    alike = alike.filter(pl.col("row") != pl.col("other"))
    coauthors = alike.group_by("row").agg(coauthors=pl.col("written").sort())
    table = _described(corpus, chosen).join(coauthors, "row", "left", maintain_order="left")
    anchors = (
        Authorship(record, name, tuple(ids or ()), is_cited, twin, tuple(others or ()))
        for record, name, ids, is_cited, twin, others in table.select(*_SCHEMA).iter_rows()
    )
    return [tuple(islice(anchors, len(group))) for group in groups]


def rows_at(corpus: Corpus, mentions: pl.DataFrame, people: Sequence[Person]) -> list[Ints]:
    """For each authorship of each person, its row of the mentions, or -1."""
    anchors = [structs.asdict(anchor) for person in people for anchor in person]
    table = pl.DataFrame({name: [anchor[name] for anchor in anchors] for name in _SCHEMA}, _SCHEMA)
    rows = _located(corpus, mentions, table).cast(pl.Int64).fill_null(-1).to_numpy()
    return np.split(rows, np.cumsum([len(person) for person in people], dtype=int))[:-1]


def followed(previous: Corpus, corpus: Corpus) -> pl.Series:
    """For each mention of a corpus, its row among those of the corpus that it grew into."""
    before, after = mentions_of(previous), mentions_of(corpus)
    # Nearly all are just as they were, and so need no search.
    known = _digests(corpus, after).with_row_index("row").unique("digest", keep="none")
    rows = _digests(previous, before).join(known, "digest", "left", maintain_order="left")["row"]
    changed = _bylines(before, before["doc_id"].filter(rows.is_null()))
    anchors = _described(previous, changed).with_columns(pl.lit(None).alias("coauthors"))
    return rows.scatter(changed["row"], _located(corpus, after, conform(anchors, _SCHEMA)))


def find_documents(corpus: Corpus, keys: pl.Series) -> pl.Series:
    """The `doc_id` of the record or cited work with each key, DOI or other id, in either case."""
    found = find_records(corpus, keys)
    if not found.has_nulls():
        return found
    text = pl.col("value").str.to_lowercase().str.replace(_ADDRESS, "")
    known = [corpus.documents.select("doc_id", value=column) for column in ("doi", "key")]
    names = pl.concat([corpus.identifiers.select("doc_id", "value"), *known]).with_columns(text)
    asked = keys.to_frame("value").select(text)
    names = names.join(asked, on="value", how="semi").unique().unique("value", keep="none")
    return found.fill_null(asked.join(names, "value", "left", maintain_order="left")["doc_id"])


def _digests(corpus: Corpus, mentions: pl.DataFrame) -> pl.DataFrame:
    keys = corpus.documents["key"].hash(1).gather(mentions["doc_id"])
    ids = mentions["ids"].list.len().hash(2)
    return (keys ^ ids ^ mentions["name"].hash()).to_frame("digest")


def _bylines(mentions: pl.DataFrame, doc_ids: pl.Series) -> pl.DataFrame:
    """The mentions on some documents, with their `row` and `twin`."""
    table = mentions.select("doc_id", "position", "name", "ids").with_row_index("row")
    table = table.filter(pl.col("doc_id").is_in(doc_ids.drop_nulls().implode()))
    repeats = table.filter(~pl.struct("doc_id", "name").hash().is_first_distinct())
    twins = repeats.select("row", twin=pl.col("row").cum_count().over("doc_id", "name"))
    table = table.join(twins, on="row", how="left", maintain_order="left")
    return table.with_columns(pl.col("twin").fill_null(0))


def _described(corpus: Corpus, bylines: pl.DataFrame) -> pl.DataFrame:
    record = pl.when(~pl.col("is_record")).then("doi").fill_null(pl.col("key"))
    documents = corpus.documents.select(record=record, is_cited=~pl.col("is_record"))
    return bylines.hstack(documents[bylines["doc_id"]])


def _located(corpus: Corpus, mentions: pl.DataFrame, anchors: pl.DataFrame) -> pl.Series:
    """The row of each anchor: by an id, else by the very name, else by the one most like it."""
    anchors = anchors.with_row_index("anchor")
    anchors = anchors.with_columns(doc_id=find_documents(corpus, anchors["record"]))
    bylines = _bylines(mentions, anchors["doc_id"])
    rows = pl.repeat(None, anchors.height, dtype=pl.UInt32, eager=True)
    for search in _by_id, _by_spelling, _by_likeness:
        if rows.has_nulls():
            found = search(anchors.filter(rows.is_null()), bylines).select("anchor", "row")
            found = found.unique("anchor", keep="none")  # of two that fit, neither is taken
            rows.scatter(found["anchor"], found["row"])
    # A cited work may have joined another. Its author is still the one who is cited by that name.
    lost = anchors.filter(rows.is_null(), "is_cited").select("anchor", "name")
    cited = mentions.select("name", "position").with_row_index("row")
    found = lost.join(cited.filter(pl.col("position").is_null()), on="name")
    found = found.group_by("anchor").agg(pl.col("row").min())
    return rows.scatter(found["anchor"], found["row"])


def _by_id(anchors: pl.DataFrame, bylines: pl.DataFrame) -> pl.DataFrame:
    ours, theirs = (
        table.select(row, "doc_id", "ids").drop_nulls().explode("ids")
        for table, row in [(anchors, "anchor"), (bylines, "row")]
    )
    return ours.join(theirs, on=["doc_id", "ids"]).select("anchor", "row").unique()


def _by_spelling(anchors: pl.DataFrame, bylines: pl.DataFrame) -> pl.DataFrame:
    place = ["doc_id", "name", "twin"]
    return anchors.select("anchor", *place).join(bylines.select("row", *place), on=place)


def _by_likeness(anchors: pl.DataFrame, bylines: pl.DataFrame) -> pl.DataFrame:
    """The closest names on the byline that have no other ORCID, and fit no co-author as well."""
    bylines = bylines.filter(pl.col("doc_id").is_in(anchors["doc_id"].implode()))
    orcid = pl.col("ids").list.filter(pl.element().str.starts_with("orcid:")).list.first()
    ours = anchors.select("anchor", "doc_id", "name", orcid=orcid)
    theirs = bylines.select("row", "doc_id", "name", other_orcid=orcid)
    coauthors = anchors.select("anchor", "doc_id", name="coauthors").explode("name").drop_nulls()
    rivals = _alike(coauthors, theirs).group_by("anchor", "row").agg(rival=pl.max("likeness"))
    likeness = pl.col("likeness")
    return (
        _alike(ours, theirs)
        .join(rivals, on=["anchor", "row"], how="left")
        .filter(likeness > pl.col("rival").fill_null(-1))
        .filter((pl.col("orcid") == pl.col("other_orcid")).fill_null(True))
        .filter(likeness == likeness.max().over("anchor"))
    )


def _alike(anchors: pl.DataFrame, bylines: pl.DataFrame) -> pl.DataFrame:
    """Each anchor with each name `written` on its document that has a `likeness` to its own."""
    pairs = anchors.join(_likeness(anchors["name"], bylines["name"]), on="name")
    return pairs.join(bylines.rename({"name": "written"}), on=["doc_id", "written"])


def _likeness(names: pl.Series, written: pl.Series) -> pl.DataFrame:
    """Pairs of a `name` and one `written` that can be a respelling of it.

    Their `likeness` is 2 for the same name, 1 for a compatible one, and 0 for one that has its
    parts swapped, its first name left out or a letter changed.
    """
    if names.is_empty():  # parsing takes its time even for no names
        return names.to_frame("name").with_columns(written="name", likeness=0)
    names, written = names.unique(), written.unique()
    ours, theirs = parse(names), parse(written)
    swapped = ours.with_columns(surname="given", given="surname")
    middle = pl.col("given").str.splitn(" ", 2).struct[1].alias("given")
    surname = pl.when(middle.is_not_null()).then("surname")
    loose = [
        matches(swapped, theirs),
        matches(ours.with_columns(middle, surname), theirs),
        matches(ours, theirs.with_columns(middle, surname)),
        _misspelt(ours, theirs),
    ]
    found = [
        matches(ours, theirs).select("left", "right", likeness=pl.col("is_same").cast(int) + 1),
        *(pairs.select("left", "right", likeness=0) for pairs in loose),
    ]
    pairs = pl.concat(found, how="vertical_relaxed").group_by("left", "right").max()
    return pairs.select(
        "likeness", name=names.gather(pairs["left"]), written=written.gather(pairs["right"])
    )


def _misspelt(ours: pl.DataFrame, theirs: pl.DataFrame) -> pl.DataFrame:
    """Pairs of parsed names with a surname a letter apart, and a first name that is or is cut."""
    surname, first, other = pl.col("surname"), pl.col("first"), pl.col("first_right")
    # Surnames a letter apart become equal when each loses at most one.
    length = surname.str.len_chars()
    cut = pl.int_ranges(pl.when(length < _SHORTEST_MISSPELT).then(length).otherwise(0), length + 1)
    rest = surname.str.head("cut") + surname.str.slice(pl.col("cut") + 1)
    left, right = (
        names.with_row_index(side)
        .with_columns(cut=cut)
        .explode("cut")
        .select(side, rest=rest, first=word(pl.col("given"), 0))
        for names, side in [(ours, "left"), (theirs, "right")]
    )
    pairs = left.join(right, on="rest")
    firsts = pairs["first"].to_list(), pairs["first_right"].to_list()
    is_close = pl.lit(pl.Series(cpdist(*firsts, scorer=OSA.distance))) <= 1
    is_close &= first.str.len_chars() > _SHORTEST_MISSPELT
    return pairs.filter(is_close | first.str.starts_with(other) | other.str.starts_with(first))
