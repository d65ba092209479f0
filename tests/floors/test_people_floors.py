from benchmarks import authors


def test_scopus_authors_are_told_apart_without_their_ids(real_data):
    path, scheme = authors.JUDGED["Scopus DYNA"]
    judged, score, *_ = authors.scores(
        *authors.judged_by_ids([real_data / "exports" / path], scheme)
    )
    assert judged > 14_000
    assert score >= 0.983


def test_ieee_authors_are_the_people_that_dblp_knows(real_data):
    judged, score, *_ = authors.scores(*authors.vis())
    assert judged > 14_000
    assert score >= 0.973
