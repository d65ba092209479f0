"""What a project of format 1 knew and was told about people, in today's terms."""

from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from bibclust.analyses.groups.settling import Settlement, on_each_row, with_anchors
from bibclust.core.corpus import Corpus
from bibclust.ingest.authors import Corrected, identify_again
from bibclust.ingest.authors.anchors import Person, anchor_people
from bibclust.ingest.authors.corrections import Correction
from bibclust.ingest.authors.mentions import mentions_of, with_people
from bibclust.ingest.authors.person_ids import with_person_ids

_ANCHOR = r"^(\d{1,9}:\d{1,9}$|@)"  # a place on a byline, or "@" and an author's key


def people(corpus: Corpus, author_corrections: pl.DataFrame | None) -> Corrected:
    """The same people with a `person_id`, and the corrections with their anchors."""
    rows = [] if author_corrections is None else author_corrections.rows()
    typed = [Correction(name, same_as, tuple(records or ())) for name, same_as, records in rows]
    if not typed:
        return Corrected(with_person_ids(corpus), [])
    # A correction means whom it met, so they are made again on the uncorrected people.
    again, outcomes = identify_again(corpus, typed, corpus)
    place = ["doc_id", "position"]
    mentions = mentions_of(corpus).update(again.authorships.select(*place, "is_reassigned"), place)
    authors = corpus.authors.with_columns(with_people(corpus, mentions).authors["orcid"])
    tables = {"authors": authors, "authorships": mentions.head(corpus.authorships.height)}
    tables["authorships"] = tables["authorships"].rename({"person": "author_id"})
    return Corrected(with_person_ids(Corpus.of(**corpus.tables() | tables)), outcomes)


def roster(corpus: Corpus, table: pl.DataFrame) -> pl.DataFrame:
    """A stored roster or population, with its anchors moved from `ids` to `anchors`."""
    ids = table.select("name", "ids").with_row_index("entry").explode("ids")
    ids = ids.filter(pl.col("ids").str.contains(_ANCHOR))
    people = _people(corpus, ids["ids"].to_list(), ids["name"].to_list())
    others = pl.col("ids").list.filter(~pl.element().str.contains(_ANCHOR))
    return with_anchors(table.with_columns(others), ids["entry"].to_list(), people)


def settlements(
    corpus: Corpus, settled_names: pl.DataFrame, rosters: Sequence[pl.DataFrame]
) -> list[Settlement]:
    """The settled names. One held for all its namesakes in a group, so each gets its own."""
    anchors = settled_names.with_row_index("entry").explode("anchors").drop_nulls("anchors")
    found = _people(corpus, anchors["anchors"].to_list(), anchors["name"].to_list())
    people = defaultdict(list)
    for entry, person in zip(anchors["entry"], found, strict=True):
        people[entry].append(person)
    settled = [
        Settlement(group, name, tuple(people[entry]))
        for entry, (group, name, _) in enumerate(settled_names.rows())
    ]
    return on_each_row(rosters, settled)


def _people(corpus: Corpus, anchors: list[str], names: list[str]) -> list[Person]:
    """The person at each anchor. One that names nobody has no authorships, and so is reported."""
    if not anchors:
        return []
    known = pl.concat(
        [
            corpus.authorships.select(
                anchor=pl.format("{}:{}", "doc_id", "position"), id="author_id"
            ),
            corpus.authors.select(anchor="@" + pl.col("key"), id="author_id"),
        ]
    )
    authors = dict(known.filter(pl.col("anchor").is_in(anchors)).rows())
    asked = [
        (authors[text], name) for text, name in zip(anchors, names, strict=True) if text in authors
    ]
    found = iter(
        anchor_people(corpus, [author for author, _ in asked], [name for _, name in asked])
    )
    return [next(found) if text in authors else () for text in anchors]
