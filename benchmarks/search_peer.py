"""bm25s with stemming, on title, abstract, keywords and authors."""

import bm25s
import polars as pl
from Stemmer import Stemmer

from bibclust.text import record_texts


class Peer:
    def __init__(self, corpus):
        names = corpus.authorships.group_by("doc_id").agg(pl.col("name").str.join(" "))
        fields = record_texts(corpus).join(names, on="doc_id", how="left", maintain_order="left")
        texts = fields.select(pl.concat_str(pl.exclude("doc_id"), separator=" ", ignore_nulls=True))
        self.stemmer = Stemmer("english")
        self.engine = bm25s.BM25()
        self.engine.index(self._tokens(texts.to_series().to_list()), show_progress=False)

    def use(self, backend):
        self.engine.backend = backend

    def search(self, query, top):
        found = self.engine.retrieve(self._tokens([query]), k=top, show_progress=False)
        return found.documents[0][found.scores[0] > 0]

    def _tokens(self, texts):
        return bm25s.tokenize(texts, stopwords="en", stemmer=self.stemmer, show_progress=False)
