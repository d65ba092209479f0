"""Each indicator from its definition, one paper at a time, on lists of `studies.Paper`."""

from statistics import fmean

from bibclust.analyses.authors.impact import LEAST_REFERENCE_SET


def h_index(counts):
    return max(h for h in range(len(counts) + 1) if sum(c >= h for c in counts) >= h)


def g_index(counts):
    top = sorted(counts, reverse=True)
    return max(g for g in range(len(top) + 1) if sum(top[:g]) >= g * g)


def known(values):
    return [value for value in values if value is not None]


def mean(values):
    return fmean(known(values)) if known(values) else None


def local_citations(papers, *, without_self=False):
    return [
        sum(
            i in citer.cites and not (without_self and set(citer.byline) & set(paper.byline))
            for j, citer in enumerate(papers)
            if j != i
        )
        for i, paper in enumerate(papers)
    ]


def basis(papers):
    outside = [paper.outside for paper in papers]
    if len(known(outside)) >= 0.8 * len(papers) and any(outside):
        return outside
    return local_citations(papers, without_self=True)


def scores(papers, counts):
    """The lists of NCS and of top-10% scores."""
    pairs = [
        (None, None)
        if count is None or not any(counts)
        else _scores(count, _reference_set(paper, papers, counts))
        for paper, count in zip(papers, counts, strict=True)
    ]
    return [ncs for ncs, _ in pairs], [top for _, top in pairs]


def _reference_set(paper, papers, counts):
    peers = [
        (other.cluster, count)
        for other, count in zip(papers, counts, strict=True)
        if other.year == paper.year and count is not None
    ]
    for width in (1, 2) if paper.cluster >= 0 else ():
        field = [count for cluster, count in peers if cluster // width == paper.cluster // width]
        if len(field) >= LEAST_REFERENCE_SET:
            return field
    return [count for _, count in peers]


def _scores(count, field):
    left = len(field) / 10 - sum(other > count for other in field)
    return count / fmean(field) if any(field) else 1, min(max(left / field.count(count), 0), 1)


def portfolio(papers, own):
    """The figures that authors, people and groups share, over the papers numbered in `own`."""

    def of(values):
        return [values[i] for i in own]

    local, outside = of(local_citations(papers)), known(of([p.outside for p in papers]))
    ncs, top10 = scores(papers, basis(papers))
    return {
        "local_citations": sum(local),
        "local_citations_without_self": sum(of(local_citations(papers, without_self=True))),
        "global_citations": sum(outside) if outside else None,
        "papers_with_global_citations": len(outside),
        "h_index": h_index(local),
        "g_index": g_index(local),
        "global_h_index": h_index(outside) if outside else None,
        "global_g_index": g_index(outside) if outside else None,
        "mncs": mean(of(ncs)),
        "top10_share": mean(of(top10)),
    }
