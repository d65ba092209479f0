"""Listing, undoing, putting back and carrying over decisions, whatever their kind."""

import polars as pl
from msgspec.structs import replace

from bibclust.analyses import decision
from bibclust.analyses.authors.corrections import AuthorCorrection
from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.clusters.anchoring import ClusterDecision, anchor
from bibclust.analyses.decision import Decision, in_force, listed
from bibclust.analyses.groups.requests import SettledName
from bibclust.analyses.study import Needs, Study, derived
from bibclust.analyses.taxonomy.pins import Pin
from bibclust.core.schema import Schema
from bibclust.errors import InputError

KINDS: tuple[type[Decision], ...] = hierarchy.ClusterName, Pin, AuthorCorrection, SettledName

_SCHEMA: Schema = {
    "number": pl.UInt32,
    **dict.fromkeys(["kind", "subject", "decision", "status", "reason"], pl.String),
}


@derived(Needs.DECISIONS)
def table(study: Study) -> pl.DataFrame:
    """Every decision with its `status`: applied, undone, or lapsed for a `reason`."""
    rows = []
    for kind in KINDS:
        standing = in_force(study, kind)
        problems = kind.problems(study, standing) if standing else []
        reasons = {d.number: problem for d, problem in zip(standing, problems, strict=True)}
        for each in listed(study, kind):
            reason = reasons.get(each.number)
            status = "undone" if each.is_undone else "lapsed" if reason else "applied"
            rows.append((each.number, kind.KIND, *each.in_words(), status, reason))
    return pl.DataFrame(rows, _SCHEMA, orient="row").sort("number")


def undo(study: Study, number: int) -> Study:
    return decision.undo(study, [_numbered(study, number)])


def put_back(study: Study, number: int, cluster_id: int | None) -> Study:
    """Put a decision in force again: as it was or, for a name or pin, on the given cluster."""
    chosen = _numbered(study, number)
    if cluster_id is not None:
        if not isinstance(chosen, ClusterDecision):
            raise InputError(f"Decision {number} is a {chosen.KIND}, which is not on a cluster.")
        hierarchy.cluster(study, cluster_id)
        chosen = replace(chosen, **anchor(study, cluster_id))
    study = type(chosen).applied(decision.decide(study, [chosen]))
    if reason := table(study).filter(number=number)["reason"].item():
        is_homeless = isinstance(chosen, ClusterDecision) and chosen.cluster_id is None
        remedy = "Name the cluster that it should go on." if is_homeless else "Decide it anew."
        raise InputError(f"Decision {number} cannot be put back as it is. {reason} {remedy}")
    return study


def carried_over(before: Study, after: Study) -> Study:
    """A study whose records or tree have changed, with every decision following them."""
    followed = [
        each
        for kind in KINDS
        if (made := listed(before, kind))
        for each in kind.carried_over(made, before, after)
    ]
    return decision.rewritten(after, followed) if followed else after


def _numbered(study: Study, number: int) -> Decision:
    for kind in KINDS:
        for each in listed(study, kind):
            if each.number == number:
                return each
    raise InputError(f"There is no decision {number}. `bibclust decisions` lists them.")
