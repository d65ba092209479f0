"""The random draws behind a synthetic collection: links, words and people."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.random import Generator

from bibclust.core.arrays import Floats, Ints, packed

_SYLLABLES = [start + vowel for start in "bdfghklmnprstvz" for vowel in "aeiou"]
_COUNTRIES = ["US", "CN", "GB", "DE", "JP", "FR", "IN", "IT", "CA", "ES", "AU", "BR", "NL", "KR"]
_LAB_SIZE = 6
_BLOCK = 2**20  # words drawn at a time


def links_back(
    random: Generator, topic: Ints, times: Floats, appeal: Ints, draws: Ints
) -> pl.Series:
    """`draws` links from each document to earlier ones of its topic, chosen by their `appeal`."""
    order = np.lexsort((times, topic)).astype(np.int32)
    urn = np.repeat(order, appeal[order])
    end = np.cumsum(appeal[order]) - appeal[order]
    earlier = end - end[np.searchsorted(topic[order], topic[order])]
    draws = np.where(earlier > 0, draws[order], 0)
    age = random.random(draws.sum()) ** 1.3  # recent work is cited a little more
    ticket = np.repeat(end - 1, draws) - (age * np.repeat(earlier, draws)).astype(np.int64)
    return pl.Series(packed(np.repeat(order, draws), urn[ticket]))


def prose(random: Generator, topics: list[Ints], *, words: int, general: float) -> pl.Series:
    """A text per document. The `general` share of its words is common to all topics."""
    count = len(topics[0])
    size = 2000 + int(200 * (topics[0].max() + 1) ** 0.67)
    vocabulary = _words(size, "nrlm")
    bounds = np.cumsum(np.array([0.6, 0.25, 0.15]) * (1 - general))
    by_level = np.column_stack([*topics, np.zeros(count, int)])
    parts = []
    for block in np.array_split(by_level, 1 + count * words // _BLOCK):
        shape = len(block), words
        level = np.searchsorted(bounds, random.random(shape))
        topic = np.take_along_axis(block, level, axis=1)
        # Scattering a topic's words over the vocabulary makes some of them shared by chance.
        term = ((topic * 3 + level) * 64 + _zipf(random, 40, shape) + 1) * 2654435761 % 2**32
        word = np.where(level < 3, 500 + term % (size - 500), _zipf(random, size, shape))
        parts.append(vocabulary.gather(word.ravel()).reshape(shape).arr.join(" "))
    return pl.concat(parts, rechunk=True)


def venues(random: Generator, topics: list[Ints]) -> pl.Series:
    """A journal per document, from among a few that serve its middle topic and the next ones."""
    journal = topics[1] * 2 + _zipf(random, 8, len(topics[1]))
    return ("Journal of " + _words(journal.max() + 1, "x").str.to_titlecase()).gather(journal)


@dataclass(frozen=True)
class People:
    tables: dict[str, pl.DataFrame]
    first_authors: pl.Series


def people(random: Generator, topics: list[Ints], record_count: int) -> People:
    """Authors who work in labs, each lab at one institution and at home in one finest topic."""
    count = len(topics[0])
    team = np.where(np.arange(count) < record_count, random.geometric(0.42, count), 1)
    team[:record_count] += random.random(record_count) < 0.75
    doc_id = np.repeat(np.arange(count), team)
    labs = 1 + np.bincount(topics[0][:record_count], minlength=topics[0].max() + 1) // 4
    first_lab = np.cumsum(labs) - labs

    def lab_in(topic: Ints) -> Ints:
        lab: Ints = first_lab[topic] + (labs[topic] * random.random(len(topic)) ** 2).astype(int)
        return lab

    lab = lab_in(topics[0])[doc_id]
    guest = np.flatnonzero(random.random(len(lab)) < 0.2)
    nearby = topics[0][doc_id[guest]] + random.choice([-2, -1, 0, 0, 0, 1, 2], len(guest))
    lab[guest] = lab_in(nearby.clip(0, len(labs) - 1))
    member = _zipf(random, _LAB_SIZE, len(lab))
    bylines = pl.DataFrame({"doc_id": doc_id, "person": lab * _LAB_SIZE + member, "lab": lab})
    bylines = bylines.filter(
        (pl.col("doc_id") * _LAB_SIZE * labs.sum() + pl.col("person")).is_first_distinct()
    )
    # Ids follow first appearance, which puts those who are only cited last.
    persons, first, which = np.unique(bylines["person"], return_index=True, return_inverse=True)
    author_id = np.argsort(np.argsort(first))[which]
    names = _names(random, len(persons))
    abbreviated = (random.random(count) < 0.25) | (np.arange(count) >= record_count)
    spelling = author_id + abbreviated[bylines["doc_id"]] * len(persons)
    bylines = bylines.with_columns(
        author_id=author_id,
        name=pl.concat([names["name"], names["short"]]).gather(spelling),
        position=pl.int_range(1, pl.len() + 1).over("doc_id"),
    )
    written = bylines.filter(pl.col("doc_id") < record_count)
    institutions = _institutions(random, 5 + labs.sum() // 40)
    employer = _zipf(random, institutions.height, labs.sum(), flatness=10)[written["lab"]]
    tables = {
        "authors": names.with_row_index("author_id").with_columns(
            key=pl.format("{} @ d{}", "name", pl.Series(bylines["doc_id"].gather(np.sort(first)))),
            person_id=pl.format("p{}", "author_id"),
        ),
        "authorships": written,
        "cited_authorships": bylines.filter(pl.col("doc_id") >= record_count),
        "affiliations": written.select("doc_id", "position").hstack(institutions[employer]),
    }
    return People(tables, bylines.filter(position=1)["name"])


def _names(random: Generator, count: int) -> pl.DataFrame:
    """Names whose commonest surname is borne by about one person in a hundred."""
    surnames, given_names = _words(100_000, "nstk"), _words(4000, "a")
    surname = surnames.str.to_titlecase().gather(_zipf(random, 100_000, count, flatness=10))
    given = given_names.str.to_titlecase().gather(_zipf(random, 4000, count, flatness=20))
    return pl.DataFrame(
        {"name": surname + ", " + given, "short": surname + ", " + given.str.head(1) + "."}
    )


def _institutions(random: Generator, count: int) -> pl.DataFrame:
    name = "University of " + _words(count, "d").str.to_titlecase()
    country = pl.Series(_COUNTRIES).gather(_zipf(random, len(_COUNTRIES), count))
    return pl.DataFrame(
        {"affiliation": name + ", " + country, "institution": name, "country": country}
    )


def _zipf(random: Generator, count: int, shape: int | tuple[int, int], flatness: int = 1) -> Ints:
    """Ranks below `count`, each with a chance near 1 / (rank + flatness)."""
    ranks: Ints = (flatness * ((1 + count / flatness) ** random.random(shape) - 1)).astype(int)
    return ranks


def _words(count: int, endings: str) -> pl.Series:
    """Distinct pronounceable words, the shortest first."""
    base, syllables = len(_SYLLABLES), pl.Series(_SYLLABLES)
    rest = np.arange(count) + base
    words = pl.Series(list(endings)).gather(np.arange(count) % len(endings))
    digit = np.zeros(count, int)
    while rest.any():
        digit = (digit * 7 + rest * 31) % base  # so that neighbours differ in every syllable
        words = syllables.gather(digit).set(pl.Series(rest == 0), "") + words
        rest //= base
    return words
