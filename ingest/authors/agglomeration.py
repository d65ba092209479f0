"""Joining the bylines of each name block into people, the best-supported joins first."""

from typing import NamedTuple

import numpy as np

from bibclust.core.arrays import Floats, Ints, kernel
from bibclust.ingest.authors.features import LIMITS
from bibclust.ingest.authors.shared_features import SharedFeatures

_THRESHOLDS = (5.0, 0.0, 0.0)  # the log odds that a join needs, pass by pass
_REACH = 24  # people met through one feature or by name alone; keeps the work linear
_QUIET_YEARS, _COST_PER_YEAR = 8, 0.15  # a longer silence speaks against one person


class Candidates(NamedTuple):
    """The bylines of some whole blocks, in each the fullest names first."""

    bounds: Ints  # of the blocks
    names: Ints  # numbered from 0, in this order
    twins: Ints  # rings of the bylines that share a block and a record
    marks: Ints  # things of which a person has one, such as an ORCID; 0 if unknown
    mark_costs: Floats  # what a difference in each takes from the log odds
    years: Ints  # first and last; pooled, like marks, in each person's first byline
    pair_starts: Ints
    pair_names: Ints  # for each name the compatible ones, likeliest first
    pair_odds: Floats


def agglomerate(candidates: Candidates, shared: SharedFeatures) -> Ints:
    """For each byline, the first byline of its person."""
    count, names = len(candidates.names), len(candidates.pair_starts)
    person = np.arange(count, dtype=np.int32)
    chains = person, np.full_like(person, -1), person.copy(), np.ones_like(person)
    standing = np.zeros(count, np.float32)  # a prolific person is the likelier owner of a byline
    by_name = np.full(names, -np.inf, np.float32), np.full(names, -1, np.int32)
    postings = np.zeros((4, len(shared.features) + 1), np.int32)
    meetings = np.zeros((4, count), np.int32)
    gains = np.zeros((count, len(LIMITS)), np.float32)
    _agglomerate(candidates, shared, LIMITS, *chains, standing, *by_name, postings, meetings, gains)
    return person


@kernel
def _agglomerate(
    bylines: Candidates,
    shared: SharedFeatures,
    limits: Floats,
    person: Ints,
    following: Ints,
    last: Ints,
    size: Ints,
    standing: Floats,
    odds: Floats,
    largest: Ints,
    postings: Ints,
    meetings: Ints,
    gains: Floats,
) -> None:
    """In each pass, each person in turn joins the best earlier one, if that is good enough."""
    starts, features, held_kinds, kinds, weights = shared
    bounds, names, twins, marks, mark_costs, years, pair_starts, pair_names, pair_odds = bylines
    # Inverted lists, built as a pass goes: `newest` posting of a feature, and each one's `older`.
    newest, older, holder, posted = postings[0], postings[1], postings[2], postings[3]
    met, met_by, met_through, barred_for = meetings[0], meetings[1], meetings[2], meetings[3]
    name = turn = visit = 0

    for block in range(len(bounds) - 1):
        start, stop = bounds[block], bounds[block + 1]
        people = stop - start
        for threshold in _THRESHOLDS:
            if people == 1:
                break
            used = 0
            for this in range(start, stop):
                if person[this] != this:
                    continue
                turn += 1
                if names[this] != name or turn == 1:
                    for pair in range(pair_starts[name], pair_starts[name + 1]):
                        odds[pair_names[pair]] = -np.inf
                    name = names[this]
                    for pair in range(pair_starts[name], pair_starts[name + 1]):
                        odds[pair_names[pair]] = pair_odds[pair]

                count = 0
                likeliest = pair_starts[name]
                for pair in range(likeliest, min(pair_starts[name + 1], likeliest + _REACH)):
                    other = largest[pair_names[pair]]
                    if other >= 0 and met_by[other] != turn and odds[names[other]] > -np.inf:
                        met[count], met_by[other] = other, turn
                        count += 1
                byline = this
                while byline >= 0:
                    twin = twins[byline]
                    while twin != byline:
                        barred_for[person[twin]] = turn
                        twin = twins[twin]
                    for cell in range(starts[byline], starts[byline + 1]):
                        feature = features[cell]
                        posting = newest[feature]
                        if posting and holder[posting] == this:
                            continue
                        used += 1
                        older[used], holder[used], posted[used] = posting, this, feature
                        newest[feature] = used
                        visit += 1
                        kind, weight = kinds[feature], weights[feature]
                        for _ in range(_REACH):
                            if posting == 0:
                                break
                            other, posting = person[holder[posting]], older[posting]
                            # The person's fullest name must fit.
                            if odds[names[other]] > -np.inf and met_through[other] != visit:
                                met_through[other] = visit
                                gains[other, kind] += weight
                                if met_by[other] != turn:
                                    met[count], met_by[other] = other, turn
                                    count += 1
                    byline = following[byline]

                best, best_score = this, threshold
                for index in range(count):
                    other = met[index]
                    support = 0.0
                    for kind in range(len(limits)):
                        gain = min(gains[other, kind], limits[kind, 0]) - limits[kind, 1]
                        support += gain * ((held_kinds[this] & held_kinds[other]) >> kind & 1)
                        gains[other, kind] = 0
                    support += standing[other] + standing[this]
                    if support + pair_odds[likeliest] < best_score or barred_for[other] == turn:
                        continue
                    silence = max(
                        years[this, 0] - years[other, 1], years[other, 0] - years[this, 1]
                    )
                    support -= _COST_PER_YEAR * max(silence - _QUIET_YEARS, 0) * (silence < 200)
                    for mark in range(marks.shape[1]):
                        if 0 != marks[this, mark] != marks[other, mark] != 0:
                            support -= mark_costs[mark]
                    # Of the person's spellings, the closest counts.
                    closest, byline = odds[names[other]], following[other]
                    for _ in range(min(size[other] - 1, _REACH)):
                        if closest == pair_odds[likeliest]:
                            break
                        closest, byline = max(closest, odds[names[byline]]), following[byline]
                    score = support + closest
                    if score > best_score or (score == best_score and other < best):
                        best, best_score = other, score

                if best != this:
                    people -= 1
                    byline = this
                    while byline >= 0:
                        person[byline], byline = best, following[byline]
                    following[last[best]], last[best] = this, last[this]
                    size[best] += size[this]
                    standing[best] = 0.5 * np.log(size[best])
                    held_kinds[best] |= held_kinds[this]
                    years[best, 0] = min(years[best, 0], years[this, 0])
                    years[best, 1] = max(years[best, 1], years[this, 1])
                    for mark in range(marks.shape[1]):
                        marks[best, mark] = max(marks[best, mark], marks[this, mark])
                for known_as in (names[this], names[best]):
                    leader = largest[known_as]
                    if leader < 0 or size[best] > size[leader]:
                        largest[known_as] = best
            for posting in range(1, used + 1):
                newest[posted[posting]] = 0
            for byline in range(start, stop):
                largest[names[byline]] = -1
