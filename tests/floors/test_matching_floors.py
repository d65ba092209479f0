import gzip
import re

import polars as pl
import pytest

import bibclust
from benchmarks import merging, references
from bibclust.ingest.readers import read


@pytest.mark.parametrize(
    ("collection", "links", "variants"),
    [
        ("social networks", (99.0, 99.1), (99.7, 99.65)),
        ("informetrics", (99.8, 99.7), (99.65, 99.65)),
        ("state machines", (98.7, 98.0), (99.3, 99.2)),
    ],
)
def test_references_are_matched_without_their_dois(real_data, collection, links, variants):
    """The floors are precision and recall, in per cent."""
    files = [real_data / "exports" / path for path in references.COLLECTIONS[collection]]
    batch, judged = references.hidden(read(files))
    found = references.by_bibclust(batch, judged.select("text").unique())
    scores = references.scores(references.outcomes(judged, *found))
    for (precision, recall), floors in zip(scores, (links, variants), strict=True):
        assert precision >= floors[0]
        assert recall >= floors[1]


def test_a_project_has_the_links_that_the_dois_in_its_file_state(real_data):
    (path,) = references.COLLECTIONS["informetrics"]
    text = gzip.decompress((real_data / "exports" / path).read_bytes()).decode().lower()
    records = [(re.search(r"\ndi (\S+)", part), part) for part in text.split("\ner")]
    cited = {doi[1]: re.findall(r", doi (10\.\S+)", part) for doi, part in records if doi}
    stated = {(a, b) for a in cited for b in cited[a] if b in cited and a != b}

    project = bibclust.run(real_data / "exports" / path)
    dois = project.documents.filter("is_record")["doi"]
    links = project.citations.filter(pl.col("cited_id") < len(dois))
    found = {(dois[a], dois[b]) for a, b in links.select("citing_id", "cited_id").rows()}
    assert len(stated) > 1000
    assert stated <= found
    # The others are references that Web of Science gives no DOI.
    assert len(found) <= 1.1 * len(stated)


@pytest.mark.parametrize(
    ("search", "agreement", "length"),
    [("data-science-education", 0.96, 1.065), ("mcda", 0.97, 1.045)],
)
def test_two_databases_agree(real_data, search, agreement, length):
    folder = real_data / "exports/same-topic" / search
    wos, scopus = (read([folder / file for file in files]) for files in merging.SEARCHES[search])
    shared, merged, _, wrong = merging.merges(*merging.by_bibclust(wos, scopus, hide=True))
    assert shared > 100
    assert merged >= shared - 1
    assert wrong == 0
    _, _, links_in_common, over_longer_list, _ = merging.reference_lists(wos, scopus)
    assert links_in_common >= agreement
    assert 1 <= over_longer_list <= length
