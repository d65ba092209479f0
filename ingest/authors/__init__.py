"""Telling people apart: by identifiers, then by names and evidence, then by corrections."""

import polars as pl

from bibclust.core.corpus import Corpus
from bibclust.ingest.authors.bylines import identified_bylines
from bibclust.ingest.authors.cited import cited_mentions
from bibclust.ingest.authors.correcting import corrected, people_named
from bibclust.ingest.authors.mentions import with_people

__all__ = ["identify"]


def identify(
    corpus: Corpus,
    corrections: pl.DataFrame | None = None,
    previous: Corpus | None = None,
    origins: pl.Series | None = None,
) -> Corpus:
    """The corpus with `authors`, `authorships.author_id` and `cited_authorships` filled in.

    Bylines that name nobody, such as "[Anonymous]", are left out. `corrections` has the columns of
    `corrections.SCHEMA`. `previous` is the same corpus before records were added; then only the
    names that the addition or a correction touches are decided again. `origins` has the
    `doc_id` that each document had in `previous`, if they were renumbered.
    """
    documents = corpus.documents
    if corpus.authorships.is_empty() and documents["first_author"].null_count() == documents.height:
        return corpus
    named = people_named(previous, corrections) if previous and corrections is not None else []
    bylines = identified_bylines(corpus, previous, named)
    mentions = pl.concat(
        [bylines.table, cited_mentions(corpus, bylines, previous, origins, named)],
        how="diagonal_relaxed",
    )
    if corrections is not None:
        mentions = corrected(corpus, mentions, corrections)
    return with_people(corpus, mentions)
