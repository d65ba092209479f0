import gzip
import zipfile

import pytest

from bibclust.errors import InputError
from bibclust.ingest.readers import read
from bibclust.progress import listening
from support import exports

PAPERS = exports.three_papers()


def test_a_folder_is_read_throughout_and_its_other_files_are_reported(tmp_path):
    (tmp_path / "2020").mkdir()
    (tmp_path / "2020" / "a.ris").write_bytes(gzip.compress(exports.wos_text(PAPERS)))
    (tmp_path / ".DS_Store").write_bytes(b"\0\0\0\1Bud1\x81\xff\0")
    (tmp_path / "README.md").write_bytes(b"Please cite:\n" + exports.bibtex(PAPERS[:1]))
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("scopus.csv", exports.scopus_csv(PAPERS[:2]))
        archive.writestr("query.txt", "We searched the abstract, title, and more.\nIn May.\n")
    shares = []
    with listening(lambda stage, done: shares.append(done)):
        files = read([tmp_path]).files
    assert [(file.name, file.records, len(file.problems)) for file in files] == [
        (".DS_Store", 0, 1),
        ("2020/a.ris", 3, 0),
        ("README.md", 0, 1),
        ("b.zip/query.txt", 0, 1),
        ("b.zip/scopus.csv", 2, 0),
    ]
    assert sorted(shares) == [0, 0.25, 0.5, 0.75, 1]


def test_order_does_not_matter_and_namesakes_are_told_apart(tmp_path):
    paths = [tmp_path / folder / "savedrecs.txt" for folder in "ab"]
    for path, paper in zip(paths, PAPERS, strict=False):
        path.parent.mkdir()
        path.write_bytes(exports.wos_text([paper]))
    forwards, backwards = read(paths), read([*paths[::-1], paths[0]])
    assert forwards.records.equals(backwards.records)
    assert forwards.records["file"].to_list() == ["a/savedrecs.txt", "b/savedrecs.txt"]


def test_refusals(tmp_path):
    (tmp_path / "budget.csv").write_text("year,amount\n2020,5\n")
    with pytest.raises(InputError, match=r"budget\.csv is not a bibliography.*are year, amount"):
        read([tmp_path / "budget.csv"])
    with pytest.raises(InputError, match="No bibliographic export was found"):
        read([tmp_path])
    with pytest.raises(InputError, match="does not exist"):
        read([tmp_path / "missing.txt"])


def test_advice_names_the_remedy(batch_from):
    def advice(content):
        return " ".join(batch_from(content).files[0].advice)

    assert "Full Record and Cited References" in advice(exports.wos_text(PAPERS[:1]))
    assert "1 of 3 records list far fewer" in advice(
        exports.wos_text(PAPERS).replace(b"NR 2", b"NR 40")
    )
    assert "cut off at about 10" in advice(exports.scopus_csv(exports.many_papers(40, 10)))
    assert advice(exports.scopus_csv(exports.many_papers(40, 25))) == ""


def test_a_table_beside_an_edge_list_needs_no_references(tmp_path):
    (tmp_path / "papers.csv").write_text("id,title\n1,Moss\n2,Rust\n")
    assert "references" in read([tmp_path]).files[0].advice[0]
    (tmp_path / "links.csv").write_text("citing,cited\n2,1\n")
    assert [file.advice for file in read([tmp_path]).files] == [(), ()]


def test_real_exports_give_the_counts_of_their_manifest(real_data):
    files = read([real_data / "exports" / "same-topic" / "asm"]).files
    assert [file.records for file in files] == [938, 401, 401, 422, 873, 873]
    assert files[2].references == 10_058
