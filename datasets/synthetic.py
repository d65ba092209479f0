"""Invented collections of any size, with planted topics and people, for tests and benchmarks."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from bibclust.core.arrays import Floats, Ints, packed
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID
from bibclust.datasets import invention
from bibclust.errors import InputError

_TOPIC_SIZE = 60  # the mean number of records in a finest topic
_LAST_YEAR = 2025
_SPARE_DRAWS = 1.45  # some draws repeat a link or find nothing earlier to cite


def generate(
    documents: int,
    *,
    seed: int = 0,
    references: float = 10,
    mixing: float = 0.4,
    cited_works: int = 0,
    abstracts: bool = False,
) -> "Synthetic":
    """A collection of `documents` records with about `references` references each.

    `mixing` is the chance that a reference is drawn from beyond the record's finest topic.
    `cited_works` adds that many works without a record, each cited at least once.
    """
    if documents < 1 or references < 0 or cited_works < 0 or not 0 <= mixing <= 1:
        raise InputError("Give at least one document, no negative count, and mixing from 0 to 1.")
    return Synthetic(documents, seed, references, mixing, cited_works, abstracts)


@dataclass(frozen=True)
class Synthetic:
    """Each part is made on first use from its own random stream, so links alone cost no text."""

    record_count: int
    seed: int
    references: float
    mixing: float
    cited_works: int
    has_abstracts: bool

    @property
    def topics(self) -> list[Ints]:
        """The planted topic of each record by `doc_id`, for three nested levels, finest first."""
        return [topic[: self.record_count] for topic in self._topics]

    @cached_property
    def citations(self) -> pl.DataFrame:
        """Distinct sorted links, each to an earlier document."""
        random, count = self._random("citations"), len(self._times)
        appeal = np.ceil(random.pareto(1.8, count).clip(0.01, 400) * 3).astype(np.int32)
        appeal[self.record_count :] = 1 + appeal[self.record_count :] // 4
        length = random.gamma(3, self.references * _SPARE_DRAWS / 3, count)
        length[self.record_count :] = 0
        shares = [1 - self.mixing, *(self.mixing * np.array([0.55, 0.3, 0.15]))]
        drawn = []
        for topic, share in zip([*self._topics, np.zeros(count, int)], shares, strict=True):
            draws = random.poisson(length * share)
            drawn.append(invention.links_back(random, topic, self._times, appeal, draws))
        links = pl.concat(drawn).sort().unique(maintain_order=True)
        wanted = self.references * self.record_count - self.cited_works
        links = links.filter(random.random(len(links), np.float32) * len(links) < wanted)
        if self.cited_works:
            hosted = pl.Series(packed(self._hosts, np.arange(self.record_count, count)))
            links = pl.concat([links, hosted]).sort().unique(maintain_order=True)
        return pl.DataFrame({"citing_id": links // 2**32, "cited_id": links % 2**32}).cast(ID)

    def corpus(self) -> Corpus:
        """The whole collection in memory, with its people identified as planted."""
        return self._corpus

    def write(self, folder: Path | str, *, links_only: bool = False) -> list[Path]:
        """Write `records.csv` (a plain table) and `citations.csv` (an edge list).

        A document's id is "d" and its `doc_id`. Returns the files written.
        """
        Path(folder).mkdir(parents=True, exist_ok=True)
        table, edges = Path(folder, "records.csv"), Path(folder, "citations.csv")
        self.citations.lazy().select(citing=_key("citing_id"), cited=_key("cited_id")).sink_csv(
            edges
        )
        if links_only:
            return [edges]
        corpus = self._corpus
        records = corpus.records.select(
            "doc_id", pl.col("key").alias("id"), "title", "year", "venue", "doi", "times_cited"
        )
        for part in (
            corpus.authorships.group_by("doc_id").agg(authors=pl.col("name").str.join("; ")),
            corpus.keywords.group_by("doc_id").agg(keywords=pl.col("keyword").str.join("; ")),
            corpus.abstracts,
        ):
            records = records.join(part, on="doc_id", how="left", maintain_order="left")
        records.drop("doc_id").write_csv(table)
        return [table, edges]

    def _random(self, part: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, *part.encode()])

    @cached_property
    def _hosts(self) -> Ints:
        """For each work without a record, a record that cites it and gives it its topic."""
        return self._random("hosts").integers(self.record_count, size=self.cited_works)

    @cached_property
    def _times(self) -> Floats:
        """Dates as fractional years. Output grows with time, and records are in date order."""
        random = self._random("times")
        records = _LAST_YEAR - 35 + 36 * np.sqrt(np.arange(self.record_count) / self.record_count)
        ages = 0.01 + random.exponential(7, self.cited_works)
        return np.concatenate([records, records[self._hosts] - ages])

    @cached_property
    def _topics(self) -> list[Ints]:
        random = self._random("topics")
        count = max(1, round(self.record_count / _TOPIC_SIZE))
        branching = min(10, count ** (1 / 3))
        weights = random.lognormal(0, 0.5, count)
        finest = random.choice(count, self.record_count, p=weights / weights.sum())
        finest = np.concatenate([finest, finest[self._hosts]])
        middle = finest * round(count / branching) // count
        return [finest, middle, middle * round(count / branching**2) // round(count / branching)]

    @cached_property
    def _corpus(self) -> Corpus:
        random, count = self._random("text"), self.record_count
        people = invention.people(self._random("people"), self._topics, count)
        cited = np.bincount(self.citations["cited_id"], minlength=len(self._times))
        doc_id, is_record = pl.col("doc_id"), pl.col("is_record")
        titles = invention.prose(random, self._topics, words=8, general=0.4)
        documents = pl.DataFrame(
            {
                "title": titles,
                "year": np.floor(self._times),
                "first_author": people.first_authors,
                "venue": invention.venues(random, self._topics),
                "times_cited": cited + random.poisson(random.gamma(2, cited + 0.5)),
            }
        )
        documents = documents.with_row_index("doc_id").with_columns(is_record=doc_id < count)
        documents = documents.with_columns(
            key=_key("doc_id"),
            doi=pl.format("10.5555/d{}", doc_id),
            title=pl.col("title").str.head(1).str.to_uppercase() + pl.col("title").str.slice(1),
            type=pl.when(is_record).then(pl.lit("article")),
            times_cited=pl.when(is_record).then("times_cited"),
            reference=pl.when(~is_record).then(
                pl.concat_str("first_author", pl.col("year").cast(int), "venue", separator=", ")
            ),
        )
        phrases = [invention.prose(random, self.topics, words=n, general=0) for n in (1, 2, 2)]
        keywords = pl.concat(
            phrase.to_frame("keyword").with_row_index("doc_id") for phrase in phrases
        )
        abstracts = pl.DataFrame()
        if self.has_abstracts:
            texts = invention.prose(random, self.topics, words=120, general=0.7)
            abstracts = texts.to_frame("abstract").with_row_index("doc_id")
        return Corpus.of(
            documents=documents,
            abstracts=abstracts,
            citations=self.citations,
            keywords=keywords.unique(maintain_order=True)
            .sort("doc_id", maintain_order=True)
            .with_columns(by_author=True),
            outside_citations=documents.head(count).select(
                "doc_id", source=pl.lit("table"), count="times_cited"
            ),
            **people.tables,
        )


def _key(column: str) -> pl.Expr:
    return pl.format("d{}", column)
