from bibclust.datasets.demo import demo_files
from bibclust.ingest.readers import read


def test_the_ordinary_reader_reads_the_demo():
    batch = read(demo_files())
    assert (batch.records.height, batch.references.height) == (613, 24_970)
    assert batch.records["abstract"].count() == 0
    assert batch.categories["path"].list.len().max() == 4
