"""The `person_id` that stays with a person while `author_id`s come and go.

An id goes where most of its papers go. Of several that meet in one person, the one with most
papers stays in use. `merged_people` remembers what each of them had, so that a retired id still
finds its person, and comes back if they are parted again.
"""

import polars as pl

from bibclust.core.corpus import Corpus
from bibclust.ingest.authors.anchors import followed
from bibclust.ingest.authors.mentions import mentions_of

_PLACE = ["doc_id", "position"]


def find_person(corpus: Corpus, person_id: str) -> int | None:
    """The `author_id` of the person who has or had this id; None if there is nobody."""
    found = corpus.authors.filter(pl.col("person_id") == person_id)["author_id"]
    if found.is_empty():
        had = corpus.merged_people.filter(pl.col("person_id") == person_id)
        mentions = mentions_of(corpus)
        found = _homes(had.join(mentions, on=_PLACE, nulls_equal=True))["person"]
    return int(found[0]) if len(found) else None


def with_person_ids(corpus: Corpus) -> Corpus:
    """Give an id to each person who has none: a digest of their key that nobody has or had."""
    ids, salt = corpus.authors["person_id"].clone(), 0
    while ids.has_nulls():
        rows = ids.is_null().arg_true()
        hashes = corpus.authors["key"].gather(rows).hash(salt) ^ (rows.hash() if salt else 0)
        digests = "p" + (hashes % 10**12).cast(pl.String)
        taken = pl.concat([ids.drop_nulls(), corpus.merged_people["person_id"]])
        is_free = digests.is_first_distinct() & ~digests.is_in(taken.implode())
        ids.scatter(rows.filter(is_free), digests.filter(is_free))
        salt += 1
    return Corpus.of(**corpus.tables() | {"authors": corpus.authors.with_columns(person_id=ids)})


def kept_ids(corpus: Corpus, previous: Corpus) -> Corpus:
    """The corpus with the ids of `previous`, which has the same mentions.

    A split undoes a merge only if most of its larger part was somebody else's before.
    """
    return _assigned(corpus, *_claims(previous, mentions_of(corpus)), least_share=0.5)


def carried_ids(corpus: Corpus, previous: Corpus) -> Corpus:
    """The corpus with the ids of `previous`, from which it grew or lost a correction."""
    mentions = mentions_of(corpus).select(*_PLACE, "person", "is_reassigned")
    successors = mentions.select(pl.all().gather(followed(previous, corpus)))
    return _assigned(corpus, *_claims(previous, successors), least_share=0)


def _claims(previous: Corpus, successors: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What has become of the mentions that each id held, and of those it had before a merge."""
    before = mentions_of(previous)
    held = successors.select(
        *_PLACE,
        "person",
        is_reassigned=pl.col("is_reassigned") | before["is_reassigned"],
        person_id=previous.authors["person_id"].gather(before["person"]),
    )
    had = previous.merged_people.join(
        before.select(_PLACE).with_row_index("row"), on=_PLACE, nulls_equal=True
    )
    had = held[had["row"]].with_columns(had["person_id"])
    return held.drop_nulls(["person", "person_id"]), had.drop_nulls("person")


def _homes(claims: pl.DataFrame) -> pl.DataFrame:
    """For each `person_id`, the `person` with most of its mentions. Strong claims come first."""
    is_paper = pl.col("position").is_not_null()
    counts = claims.group_by("person_id", "person").agg(
        papers=is_paper.sum(), own=(is_paper & ~pl.col("is_reassigned")).sum(), works=pl.len()
    )
    return _strongest_first(counts).filter(pl.col("person_id").is_first_distinct())


def _strongest_first(homes: pl.DataFrame) -> pl.DataFrame:
    strength = "papers", "own", "works"
    return homes.sort(*strength, "person", "person_id", descending=[True] * 3 + [False] * 2)


def _assigned(corpus: Corpus, held: pl.DataFrame, had: pl.DataFrame, least_share: float) -> Corpus:
    """Give each person the id with the best claim: one in use before a retired one.

    If a merge has come apart, an id goes back to its own part, though that be the smaller. It has
    if retired ids had over `least_share` of the larger part.
    """
    homes, former = _homes(held), _homes(had)
    retired = former.join(homes, on="person_id", how="anti", maintain_order="left")
    theirs = retired.group_by("person").agg(theirs=pl.sum("papers"))
    displaced = homes.join(theirs, on="person").filter(
        pl.col("theirs") >= least_share * (pl.col("papers") + 1)
    )
    returning = former.join(displaced, on="person_id", how="semi")
    returning = returning.join(displaced, on=["person_id", "person"], how="anti")
    if returning.height:
        homes = _strongest_first(homes.update(returning, on="person_id"))
    chosen = pl.concat([homes, retired]).filter(pl.col("person").is_first_distinct())
    ids = corpus.authors["person_id"].clone().scatter(chosen["person"], chosen["person_id"])

    merging = homes.filter(pl.col("person").is_duplicated())
    retiring = merging.filter(~pl.col("person").is_first_distinct())
    noted = pl.concat([retiring, merging.join(had, on="person_id", how="anti")])
    had = pl.concat([had, held.join(noted, on="person_id", how="semi")])
    # An id in use forgets the papers that have gone to someone else.
    gone = had.join(chosen, on="person_id").filter(pl.col("person") != pl.col("person_right"))
    had = had.join(gone, on=["person_id", "person"], how="anti")
    tables = {
        "authors": corpus.authors.with_columns(person_id=ids),
        "merged_people": had.sort("person_id", *_PLACE),
    }
    return with_person_ids(Corpus.of(**corpus.tables() | tables))
