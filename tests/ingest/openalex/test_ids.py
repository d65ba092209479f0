import pytest

from bibclust.errors import InputError
from bibclust.ingest.openalex.ids import dois_of


def test_a_mistyped_doi_in_a_table_is_not_dropped_in_silence(tmp_path):
    path = tmp_path / "wanted.csv"
    path.write_text("Title;DOI\nMoss;10.5555/A\nRust;none\nWalls;\n")
    assert dois_of([path]) == ["10.5555/a"]
    path.write_text("Title;DOI\nMoss;10.5555/A\nRust;10,5555/b\n")
    with pytest.raises(InputError, match=r"wanted\.csv, line 3: '10,5555/b' is not a DOI"):
        dois_of([path])
