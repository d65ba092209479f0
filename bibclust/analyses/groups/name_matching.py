"""Deciding which author each person on a roster is, or saying why that cannot be done."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any, Literal

import polars as pl

from bibclust.analyses.groups import candidates, settling
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID, Schema
from bibclust.ingest.authors.mentions import id_holders
from bibclust.names import matches, parse

Row = dict[str, Any]

VERDICTS: Schema = {
    "status": pl.String,
    "how": pl.String,
    "author_ids": pl.List(ID),
    "candidates": pl.List(ID),
}

_EVIDENCE = "in_full", "more", "as_typed"
_SETTLE = "Choose among the candidates, or add an orcid, author_id or affiliation to the roster."


@dataclass(frozen=True)
class Verdict:
    status: Literal["matched", "ambiguous", "absent"]
    how: str
    author_ids: Sequence[int] = ()
    candidates: Sequence[int] = ()
    """Authors who were not taken, but may be the person."""
    fit: Row | None = None
    """The evidence, if the match rests on the name."""


def match_roster(
    roster: pl.DataFrame,
    corpus: Corpus,
    spellings: pl.DataFrame,
    settled: Sequence[settling.Settlement],
) -> pl.DataFrame:
    """The roster with each person's `status`, `how` it was found, `author_ids` and `candidates`.

    Only the authors in `spellings` can be found by name.
    """
    fits = defaultdict(list)
    for fit in candidates.by_name(roster, corpus, spellings).iter_rows(named=True):
        fits[fit["entry"]].append(fit)
    roster = settling.with_details(roster)
    chosen = settling.chosen_authors(corpus, roster, settled)
    numbered, known = settling.numbered_authors(corpus, roster), _holders(corpus, roster)
    found = [
        _by_choice(chosen.get(entry), fits[entry])
        or _by_id([*numbered[entry], *known["ids"][entry]], fits[entry])
        or _by_orcid(known["orcid"][entry], fits[entry])
        or _by_name(fits[entry])
        for entry in range(roster.height)
    ]
    names = parse(roster["name"]).with_row_index("entry")
    missing = names[[entry for entry, verdict in enumerate(found) if verdict is None]]
    near = candidates.similar(missing, spellings) if missing.height else {}
    verdicts = [verdict or _absent(near.get(entry, [])) for entry, verdict in enumerate(found)]
    rows = [
        (verdict.status, verdict.how, list(verdict.author_ids), list(verdict.candidates))
        for verdict in _without_rivals(verdicts, roster, names)
    ]
    return roster.hstack(pl.DataFrame(rows, VERDICTS, orient="row"))


def _holders(corpus: Corpus, roster: pl.DataFrame) -> dict[str, defaultdict[int, list[int]]]:
    """By row, the authors who have its `orcid`, and those who have one of its sources' `ids`."""
    rows, text = roster.with_row_index("entry"), pl.col("id")
    by_orcid = rows.select("entry", "orcid").join(corpus.authors, on="orcid")
    ids = rows.select("entry", id="ids").explode("id")
    ids = ids.filter(~text.str.contains(settling.AUTHOR_NUMBER))
    bare = text.str.replace(r"^.*[:/]", "").str.to_uppercase()
    held = id_holders(corpus.authorships if ids.height else corpus.authorships.clear())
    by_id = ids.with_columns(bare).join(held.with_columns(bare), on="id")
    return {
        column: defaultdict(list, found.group_by("entry").agg(pl.col("author_id").sort()).rows())
        for column, found in [("orcid", by_orcid), ("ids", by_id)]
    }


def _others(fits: list[Row], taken: Sequence[int] = ()) -> list[int]:
    return [fit["author_id"] for fit in fits if fit["author_id"] not in taken]


def _by_choice(chosen: list[int | None] | None, fits: list[Row]) -> Verdict | None:
    if chosen is None:
        return None
    if not chosen:
        return Verdict("absent", settling.CHOSEN)
    authors = sorted({author for author in chosen if author is not None})
    if not authors:
        return Verdict("ambiguous", f"{settling.LOST} {_SETTLE}", (), _others(fits))
    return Verdict("matched", settling.CHOSEN, authors)


def _by_id(named: list[int | None], fits: list[Row]) -> Verdict | None:
    authors = sorted({author for author in named if author is not None})
    if not authors:
        return _by_choice(named or None, fits)
    if len(others := _others(fits, authors)) < len(fits):
        return Verdict("matched", "By author_id.", authors, others)
    # The numbers may change when records are added, so one in an old roster may have moved on.
    how = "The author_id is that of someone with another name. Correct it, or confirm it."
    return Verdict("ambiguous", how, (), [*authors, *others])


def _by_orcid(authors: list[int], fits: list[Row]) -> Verdict | None:
    return Verdict("matched", "By ORCID.", authors, _others(fits, authors)) if authors else None


def _by_name(fits: list[Row]) -> Verdict | None:
    """The one candidate that is at least as good as every other in each respect, if any is."""
    if not fits:
        return None
    rivals = [fit for fit in fits if fit["at_affiliation"]] or fits
    most = {kind: max(fit[kind] for fit in rivals) for kind in _EVIDENCE}
    leaders = [fit for fit in rivals if all(fit[kind] == most[kind] for kind in _EVIDENCE)]
    if len(leaders) != 1:
        return Verdict("ambiguous", f"{len(fits)} authors fit. {_SETTLE}", (), _others(fits))
    (fit,) = leaders
    is_doubtful = fit["is_short"] or not (fit["in_full"] or fit["as_typed"])
    if is_doubtful and not fit["at_affiliation"]:
        return Verdict("ambiguous", f"The name fits only loosely. {_SETTLE}", (), _others(fits))
    how = "By full name" if fit["in_full"] else "By surname and initials"
    how += "" if fit["as_typed"] else ", in another order or with part of the surname"
    how += {None: ".", True: " and affiliation.", False: "; no paper gives the affiliation."}[
        fit["at_affiliation"]
    ]
    others = _others(fits, [fit["author_id"]])
    how += f" Left out: {len(others)} who fit less well." if others else ""
    return Verdict("matched", how, [fit["author_id"]], others, fit)


def _absent(near: list[int]) -> Verdict:
    hint = " Similar names are among the candidates." if near else ""
    return Verdict("absent", f"No author fits.{hint}", (), near)


def _without_rivals(
    verdicts: list[Verdict], roster: pl.DataFrame, names: pl.DataFrame
) -> list[Verdict]:
    """Undo a match by name if someone else on the roster has as good a claim to the author."""
    claims = defaultdict(list)
    for entry, verdict in enumerate(verdicts):
        for author in verdict.author_ids:
            claims[author].append(entry)
    shared = {author: entries for author, entries in claims.items() if len(entries) > 1}
    if not shared:
        return verdicts
    alike = set(matches(names, names).select("left", "right").iter_rows())
    whole = pl.concat_str("surname", "given", "suffix", separator=" ", ignore_nulls=True)
    words = names.select(whole.str.split(" ").list.sort()).to_series().to_list()  # in any order
    surnames = names["surname"].to_list()
    groups, details = roster["group"].to_list(), roster["details"].to_list()
    orcids, judged = roster["orcid"].to_list(), list(verdicts)
    for author, entries in shared.items():
        for one, other in permutations(entries, 2):
            ours, theirs = verdicts[one].fit, verdicts[other].fit
            has_two_orcids = len({orcids[one], orcids[other]} - {None}) == 2
            is_alike = (one, other) in alike or (
                words[one] == words[other] and surnames[one] != surnames[other]
            )
            is_settled_apart = (
                verdicts[other].how == settling.CHOSEN
                and groups[one] == groups[other]
                and len({details[one], details[other]} - {""}) == 2
            )
            if ours is None or (is_alike and not has_two_orcids and not is_settled_apart):
                continue
            if theirs is None or ours["in_full"] <= theirs["in_full"]:
                how = f"The same author also fits {roster['name'][other]}. {_SETTLE}"
                everyone = [author, *verdicts[one].candidates]
                judged[one] = Verdict("ambiguous", how, (), everyone)
    return judged
