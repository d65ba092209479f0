import gzip
import json
import random
import shutil

import httpx
import polars as pl
import pytest
from typer.testing import CliRunner

import bibclust
from bibclust.cli import app
from bibclust.errors import InputError
from bibclust.ingest.openalex import scanning, snapshot
from bibclust.ingest.readers import read
from support.disk import room_for
from support.openalex import LINK, byline, work, write_part


@pytest.fixture
def works(tmp_path):
    return tmp_path / "data" / "jsonl" / "works"


def kept(folder):
    table = pl.read_parquet(folder / "*.parquet")
    numbers = [int(id.rpartition("W")[2]) for id in table["id"]]
    assert len(set(numbers)) == len(numbers)
    return dict(zip(numbers, table["title"], strict=True))


def as_parquet(part):
    """The same works as OpenAlex's Parquet copy has them: typed, with the abstract as JSON text."""
    rows = [json.loads(line) for line in gzip.decompress(part.read_bytes()).splitlines()]
    for row in rows:
        row["abstract_inverted_index"] = json.dumps(row["abstract_inverted_index"])
    table = pl.DataFrame(rows, infer_schema_length=None)
    table.with_columns(pl.col("updated_date").str.to_datetime()).write_parquet(
        part.with_suffix(".parquet")
    )
    part.unlink()


def test_the_newest_version_wins_as_in_a_plain_upsert(works, tmp_path, monkeypatch):
    for module, name, value in [
        (scanning, "_BLOCK_BYTES", 9000),
        (scanning, "_BLOCK_ROWS", 15),
        (scanning, "_WORKS_A_FILE", 7),
        (snapshot, "_WORKS_A_FILE", 9),
        (scanning, "_VERSIONS_A_FILE", 20),
        (snapshot, "_VERSIONS_AT_ONCE", 30),
    ]:
        monkeypatch.setattr(module, name, value)
    chance, versions = random.Random(1), []
    for part in range(4):
        some = [
            work(
                chance.randrange(60),
                title=f"{part} {row}",
                type=chance.choice(["article", "article", "book"]),
                updated_date=f"2026-01-0{chance.randrange(1, 4)}T10:00:00",
            )
            for row in range(40)
        ]
        versions += some
        path = write_part(works, "2026-01-09", some, part)
        if part % 2:
            as_parquet(path)
    newest = {w["id"]: w for w in sorted(versions, key=lambda w: w["updated_date"])}
    selection = bibclust.snapshot(works, tmp_path / "out", filter="type:article")
    expected = {w["title"] for w in newest.values() if w["type"] == "article"}
    assert set(kept(tmp_path / "out").values()) == expected
    assert (selection.parts, selection.versions_read, selection.works) == (4, 160, len(expected))


@pytest.mark.parametrize("is_parquet", [False, True])
def test_filters(works, tmp_path, is_parquet):
    orcid = "0000-0002-1825-009X"
    part = write_part(
        works,
        "2026-01-01",
        [
            work(1, [3], is_retracted=True, publication_date="2001-05-02"),
            work(2, authorships=[byline(1), byline(50, institution=2, orcid=orcid)]),
            work(3, title="Börger's tides", type="book", authorships=[], topics=None),
            work(4, publication_year=None, abstract_inverted_index={"Tides,": [0]}, type=None),
            work(5, is_xpac=True),
        ],
    )
    if is_parquet:
        as_parquet(part)
    for terms, numbers in [
        ({"expanded": True}, [1, 2, 3, 4, 5]),
        ({"filter": "publication_year:2002-2009,type:!book"}, [2]),
        ({"filter": ["publication_year:<2002|>2002"]}, [1, 3]),
        ({"filter": "type:BOOK|review"}, [3]),
        ({"filter": "type:!Article"}, [3, 4]),
        ({"filter": "is_retracted:true,from_publication_date:2001-05-02,cites:W3"}, [1]),
        ({"filter": "institutions.country_code:nl,topics.subfield.id:1"}, [1, 2, 4]),
        ({"filter": "authorships.institutions.id:I1+I2"}, [2]),
        ({"institutions": "I900", "search": "tides"}, [4]),
        ({"search": "borger's AND TIDES OR part 1"}, [1, 3]),
        ({"orcids": orcid, "authors": "A5", "dois": "10.5555/W3"}, [2, 3, 4]),
    ]:
        bibclust.snapshot(works, tmp_path / "out", overwrite=True, **terms)
        assert list(kept(tmp_path / "out")) == numbers, terms


def test_the_collection_reads_like_the_parts(works, tmp_path):
    write_part(works, "2026-01-01", [work(n, [n - 1]) for n in range(1, 9)])
    bibclust.snapshot(works, tmp_path / "out")
    ours, theirs = read([tmp_path / "out"]), read([works])
    assert ours.records.drop("file").equals(theirs.records.drop("file"))
    for name in ("authors", "references", "affiliations", "categories"):
        assert getattr(ours, name).equals(getattr(theirs, name))


def test_real_works(real_data, tmp_path):
    source = real_data / "exports" / "openalex-json"
    bibclust.snapshot(source, tmp_path / "out", expanded=True)
    parts = [path for path in source.iterdir() if path.suffix != ".json"]
    ours, theirs = read([tmp_path / "out"]), read(parts)
    fields = ["key", "title", "abstract", "year", "times_cited"]
    assert set(ours.records[fields].rows()) == set(theirs.records[fields].rows())


def whole_release(works):
    write_part(works, "2026-01-01", [work(n) for n in range(1, 5)])
    write_part(works, "2026-03-01", [work(2, title="Revised", updated_date=None)])
    write_part(works.parent / "authors", "2026-01-01", [{"id": LINK + "A1"}])
    deleted = f"work_id,deleted_date\n{LINK}W1,2026-01-01\nW2,2026-02-01\n"
    (works / "deleted_ids.csv.gz").write_bytes(gzip.compress(deleted.encode()))
    days = ["2026-01-01", "2026-02-01", "2026-03-01"]
    listed = [{"url": f"works/updated_date={day}/part_0000.gz"} for day in days]
    (works / "manifest.json").write_text(json.dumps({"files": listed}))


def test_the_command_on_a_release_with_deletions_and_a_missing_part(works, tmp_path):
    whole_release(works)
    words = ["snapshot", str(tmp_path / "data"), "-o", str(tmp_path / "out")]
    said = CliRunner().invoke(app, words, catch_exceptions=False).stdout
    assert sorted(kept(tmp_path / "out")) == [2, 3, 4]
    assert kept(tmp_path / "out")[2] == "Revised"
    assert "deleted: 2." in said
    assert "lacks: 1." in said
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "out"]


def test_of_two_formats_one_is_read(works, tmp_path):
    write_part(works, "2026-01-01", [work(1)])
    copy = shutil.copytree(works, tmp_path / "data" / "parquet" / "works")
    as_parquet(next(copy.rglob("*.gz")))
    assert bibclust.snapshot(tmp_path / "data", tmp_path / "out").versions_read == 1


def test_a_bucket_gives_what_the_folder_does(works, tmp_path, monkeypatch):
    from moto.server import ThreadedMotoServer

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    whole_release(works)
    as_parquet(write_part(works, "2026-04-01", [work(9)]))
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        endpoint = "http://{}:{}".format(*server.get_host_and_port())
        public = {"x-amz-acl": "public-read", "content-type": "application/octet-stream"}
        with httpx.Client(base_url=f"{endpoint}/marsh", headers=public) as s3:
            s3.put("").raise_for_status()
            for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
                key = path.relative_to(tmp_path).as_posix()
                s3.put(key, content=path.read_bytes()).raise_for_status()
        place = {"s3_endpoint": endpoint, "s3_region": "us-east-1"}
        selection = bibclust.snapshot("s3://marsh/data/jsonl/", tmp_path / "out", **place)
        with pytest.raises(InputError, match="cannot be read"):
            bibclust.snapshot("s3://absent/data", tmp_path / "other", **place)
    finally:
        server.stop()
    assert sorted(kept(tmp_path / "out")) == [2, 3, 4, 9]
    assert selection.absent_parts == 1


def test_an_interrupted_filter_reads_only_what_is_left(works, tmp_path, monkeypatch):
    for number in range(3):
        write_part(works, "2026-01-01", [work(number)], number)
    blocks, opened = scanning._blocks, []

    def interrupted_once(part, *rest):
        opened.append(part.path[-4])
        if opened.count("2") == 1 and part.path[-4] == "2":
            raise KeyboardInterrupt
        return blocks(part, *rest)

    monkeypatch.setattr(scanning, "_blocks", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        bibclust.snapshot(works, tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert bibclust.snapshot(works, tmp_path / "out").works == 3
    assert sorted(opened) == ["0", "1", "2", "2"]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-30], lambda data: gzip.decompress(data).replace(b'"doi":', b"", 1)],
)
def test_a_damaged_part_is_named(works, tmp_path, damage):
    part = write_part(works, "2026-01-01", [work(n) for n in range(9)])
    part.write_bytes(damage(part.read_bytes()))
    with pytest.raises(InputError, match=r"part_0000\.gz cannot be read"):
        bibclust.snapshot(works, tmp_path / "out")


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"filter": "colour:red"}, "cannot be filtered by colour"),
        ({"filter": "publication_year:soon"}, "2015-2020"),
        ({"filter": "type:book"}, "None of the 1 works"),
        ({"authors": "Ilona Varga"}, "needs ids"),
        ({"search": '"a phrase"'}, "Leave out quotes"),
    ],
)
def test_mistakes(works, tmp_path, terms, message):
    write_part(works, "2026-01-01", [work(1)])
    with pytest.raises(InputError, match=message):
        bibclust.snapshot(works, tmp_path / "out", **terms)


def test_only_an_earlier_collection_is_overwritten(works, tmp_path):
    part = write_part(works, "2026-01-01", [work(1)])
    with pytest.raises(InputError, match="not a filtered snapshot"):
        bibclust.snapshot(works, part.parent, overwrite=True)
    bibclust.snapshot(works, tmp_path / "out")
    with pytest.raises(InputError, match="--overwrite"):
        bibclust.snapshot(works, tmp_path / "out")
    assert bibclust.snapshot(tmp_path / "out", tmp_path / "again").works == 1


def test_a_full_disk_leaves_the_earlier_selection(works, tmp_path):
    write_part(works, "2026-01-01", [work(1), work(2)])
    bibclust.snapshot(works, tmp_path / "out")
    with pytest.raises(InputError, match="the disk is full"), room_for(100):
        bibclust.snapshot(works, tmp_path / "out", overwrite=True)
    assert list(kept(tmp_path / "out")) == [1, 2]
