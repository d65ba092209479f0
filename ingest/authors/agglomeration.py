"""Joining the bylines of each name block into people, the best-supported joins first."""

from typing import NamedTuple

import numpy as np

from bibclust.arrays import Floats, Ints, in_threads, kernel, thread_count
from bibclust.ingest.authors.evidence import Evidence

_THRESHOLDS = (5.0, 0.0, 0.0)  # the log odds that a join needs, pass by pass
_REACH = 24  # people met through one feature or by name alone; keeps the work linear
_QUIET_YEARS, _COST_PER_YEAR = 8, 0.15  # a longer silence speaks against one person


class Candidates(NamedTuple):
    """Bylines sorted by block, the fullest names first, and the odds between their names."""

    names: Ints
    rows: Ints  # each byline's two rows of evidence
    signatures: Ints
    twins: Ints  # rings of the bylines that share a block and a record
    marks: Ints  # things of which a person has one, such as an ORCID; 0 if unknown
    mark_costs: Floats  # what a difference in each takes from the log odds
    years: Ints  # first and last; pooled, like marks, in each person's first byline
    pair_starts: Ints
    pair_names: Ints  # for each name the compatible ones, likeliest first
    pair_odds: Floats


def agglomerate(blocks: Ints, candidates: Candidates, evidence: Evidence) -> Ints:
    """For each byline, the first byline of its person."""
    count = len(blocks)
    bounds = np.append(np.flatnonzero(np.diff(blocks, prepend=-1)), count)
    spans = np.column_stack([bounds[:-1], bounds[1:]])
    person, last = np.arange(count), np.arange(count)
    chains = person, np.full(count, -1), last, np.ones(count, np.int64)
    threads = thread_count()
    in_threads(
        lambda i: _join(spans[i::threads].copy(), candidates, evidence, *chains), range(threads)
    )
    return person


@kernel
def _join(
    spans: Ints,
    bylines: Candidates,
    evidence: Evidence,
    person: Ints,
    following: Ints,
    last: Ints,
    size: Ints,
) -> None:
    """In each pass, each person in turn joins the best earlier one, if that is good enough."""
    starts, features, kinds, weights, limits = evidence
    names, rows, signatures, twins, marks, mark_costs, years = bylines[:7]
    pair_starts, pair_names, pair_odds = bylines[7:]
    widest = postings = 0
    for span in range(len(spans)):
        start, stop = spans[span, 0], spans[span, 1]
        needed = 1
        for byline in range(start, stop):
            for row in (rows[byline, 0], rows[byline, 1]):
                needed += starts[row + 1] - starts[row]
        widest, postings = max(widest, stop - start), max(postings, needed)
    # Inverted lists, built as a pass goes: `newest` posting of a feature, and each one's `older`.
    newest = np.zeros(len(weights), np.int32)
    older = np.zeros(postings, np.int32)
    holder, posted = older.copy(), older.copy()
    shared = np.zeros((widest, len(limits)), np.float32)
    met = np.zeros(widest, np.int64)
    met_by, met_through, barred_for, has_kinds = met.copy(), met.copy(), met.copy(), met.copy()
    odds = np.full(len(pair_starts), -np.inf, np.float32)
    largest = np.full(len(pair_starts), -1, np.int64)
    name = turn = visit = 0

    for span in range(len(spans)):
        start, stop = spans[span, 0], spans[span, 1]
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

                count = own_kinds = 0
                likeliest = pair_starts[name]
                for pair in range(likeliest, min(pair_starts[name + 1], likeliest + _REACH)):
                    other = largest[pair_names[pair]]
                    if other >= 0 and met_by[other - start] != turn:
                        met[count], met_by[other - start] = other, turn
                        count += 1
                byline = this
                while byline >= 0:
                    twin = twins[byline]
                    while twin != byline:
                        barred_for[person[twin] - start] = turn
                        twin = twins[twin]
                    for row in (rows[byline, 0], rows[byline, 1]):
                        for cell in range(starts[row], starts[row + 1]):
                            feature = features[cell]
                            posting = newest[feature]
                            if feature == signatures[byline] or (
                                posting and holder[posting] == this
                            ):
                                continue
                            used += 1
                            older[used], holder[used], posted[used] = posting, this, feature
                            newest[feature] = used
                            own_kinds |= 1 << kinds[feature]
                            visit += 1
                            for _ in range(_REACH):
                                if posting == 0:
                                    break
                                other, posting = person[holder[posting]], older[posting]
                                slot = other - start
                                if met_through[slot] != visit:
                                    met_through[slot] = visit
                                    shared[slot, kinds[feature]] += weights[feature]
                                    if met_by[slot] != turn:
                                        met[count], met_by[slot] = other, turn
                                        count += 1
                    byline = following[byline]

                best, best_score = this, threshold
                for index in range(count):
                    other = met[index]
                    slot = other - start
                    silence = max(
                        years[this, 0] - years[other, 1], years[other, 0] - years[this, 1]
                    )
                    # The fullest name must fit. Then the person's closest spelling counts.
                    score, byline = odds[names[other]], following[other]
                    if -np.inf < score < pair_odds[likeliest]:
                        for _ in range(min(size[other] - 1, _REACH)):
                            score, byline = max(score, odds[names[byline]]), following[byline]
                    score += 0.5 * np.log(size[other] * size[this])
                    score -= _COST_PER_YEAR * max(silence - _QUIET_YEARS, 0) * (silence < 200)
                    for kind in range(len(limits)):
                        if (own_kinds & has_kinds[slot]) >> kind & 1:
                            score += min(shared[slot, kind], limits[kind, 0]) - limits[kind, 1]
                        shared[slot, kind] = 0
                    for mark in range(marks.shape[1]):
                        if 0 != marks[this, mark] != marks[other, mark] != 0:
                            score -= mark_costs[mark]
                    is_better = score > best_score or (score == best_score and other < best)
                    if is_better and barred_for[slot] != turn:
                        best, best_score = other, score

                has_kinds[this - start] = own_kinds
                if best != this:
                    people -= 1
                    byline = this
                    while byline >= 0:
                        person[byline], byline = best, following[byline]
                    following[last[best]], last[best] = this, last[this]
                    size[best] += size[this]
                    has_kinds[best - start] |= own_kinds
                    years[best, 0] = min(years[best, 0], years[this, 0])
                    years[best, 1] = max(years[best, 1], years[this, 1])
                    for mark in range(marks.shape[1]):
                        marks[best, mark] = max(marks[best, mark], marks[this, mark])
                for known_as in (name, names[best]):
                    leader = largest[known_as]
                    if leader < 0 or size[best] > size[leader]:
                        largest[known_as] = best
            for posting in range(1, used + 1):
                newest[posted[posting]] = 0
            for byline in range(start, stop):
                largest[names[byline]] = -1
