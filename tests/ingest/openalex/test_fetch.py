import gzip
import json
import logging
from pathlib import Path

import polars as pl
import pytest
from typer.testing import CliRunner

import bibclust
from bibclust.analyses.taxonomy.reading import read_taxonomy
from bibclust.cli import app
from bibclust.errors import InputError, LimitError
from bibclust.ingest.build import build, extend
from bibclust.ingest.openalex import ids
from bibclust.ingest.openalex.client import KEY_VARIABLE, ServiceError
from bibclust.ingest.readers import read
from bibclust.project import fetching
from support.disk import room_for
from support.openalex import LINK, Service, byline, named, topic, work

OUT = Path("works.jsonl")
KEY = "invented-key-123"
ORCID = "0000-0002-1825-0097"


@pytest.fixture
def fetch(service):
    return lambda output=OUT, **options: bibclust.fetch(output, api_url=service.url, **options)


def saved(path=OUT):
    works = [json.loads(line) for line in path.read_bytes().splitlines()]
    by_number = {int(work["id"].rpartition("W")[2]): work for work in works}
    assert len(by_number) == len(works)
    return by_number


def test_paging_gives_every_work_at_the_estimated_cost(service, fetch):
    service.works = [work(n, type="book" if n > 250 else "article") for n in range(1, 300)]
    heard = []
    fetched = fetch(
        "w.jsonl.gz",
        search="lanterns",
        filter="type:article",
        on_estimate=lambda estimate: heard.append((estimate, len(service.calls))),
    )
    assert [(e.works, e.dollars, calls) for e, calls in heard] == [(250, 0.003, 1)]
    assert service.credits == 10_000 - 10 - 30
    records = read(fetched.files).records
    assert set(records["key"]) == {f"W{n}" for n in range(1, 251)}
    assert records["abstract"].to_list() == ["Reeds glow and glow"] * 250
    assert [path.name for path in Path().iterdir()] == ["w.jsonl.gz"]
    assert gzip.decompress(Path("w.jsonl.gz").read_bytes()).count(b"\n") == 250


def test_a_dry_run_and_a_request_over_the_cost_limit_only_count(service, fetch):
    service.works = [work(n) for n in range(1, 250)]
    assert fetch(filter="type:article", dry_run=True).estimates[0].works == 249
    with pytest.raises(LimitError, match=r"\$0.0003"):
        fetch(filter="type:article", max_cost=0.0002)
    assert len(service.calls) == 2
    assert not list(Path().iterdir())


def test_dois_are_batched_by_count_and_by_length(service, fetch):
    dois = [f"10.5555/{n}" for n in range(130)]
    dois += [f"10.5556/(sici){n}<{'é' * 30}>2.0.co;2-x" for n in range(60)]
    dois += ["10.5557/a,b", "10.5557/c+d", "10.5557/e|f#g"]
    service.works = [work(n, doi=f"https://doi.org/{doi}") for n, doi in enumerate(dois)]
    service.works[0]["is_xpac"] = True
    fetched = fetch(dois=[*dois, "https://doi.org/10.5555/NONE"])
    assert sorted(saved()) == list(range(193))
    assert [missing.what for missing in fetched.missing] == ["doi:10.5555/none"]
    assert len(service.calls) < 15


@pytest.mark.parametrize(
    "text",
    [
        "10.5555/A1\r\n\r\nhttps://doi.org/10.5555/b,2\r\n",
        "My reading list\ndoi:10.5555/a1; 10.5555/b,2",
        "10.5555/a1,10.5555/b,2",
        "Title; DOI ;References\nOne;10.5555/a1;10.5555/other\nTwo;10.5555/b,2;\nThree;;\n",
    ],
)
def test_lists_of_dois_as_people_write_them(tmp_path, text):
    (path := tmp_path / "list.txt").write_text(text)
    assert ids.dois_of([path]) == ["10.5555/a1", "10.5555/b,2"]


def test_cited_and_citing_works_with_merged_and_deleted_ids(service, fetch):
    service.works = [work(1, [2, 30, 40, 3], cited_by_count=1), work(2, [6]), work(3)]
    service.works += [work(4, [1, 30]), work(5, [2]), work(6)]
    service.merged = {"W30": "W3"}
    fetched = fetch(dois="10.5555/w1", cited=True, citing=True)
    assert sorted(works := saved()) == [1, 2, 3, 4]
    assert works[1]["referenced_works"] == [LINK + id for id in ("W2", "W3", "W40")]
    assert works[4]["referenced_works"] == [LINK + "W1", LINK + "W3"]
    assert [missing.what for missing in fetched.missing] == ["W40"]
    assert [estimate.works for estimate in fetched.estimates] == [1, 4, 1]


def test_long_author_lists_are_completed_and_placeholders_are_not_people(service, fetch):
    crowd = [byline(n) for n in range(1, 131)]
    unknown = [byline(9999999999, "Nia Nobody")]
    service.works = [work(n, authorships=a) for n, a in enumerate([crowd, crowd[:100], unknown])]
    assert fetch(search="lanterns").cut_author_lists == ["W1"]
    authors = read([OUT]).authors
    assert authors["row"].unique_counts().to_list() == [130, 100, 1]
    assert not authors["ids"].to_list()[-1]
    with pytest.raises(InputError, match="unknown or deleted"):
        fetch("other.jsonl", authors="A9999999999")


@pytest.fixture
def people(service):
    elm = named("I1", "Elm College", ror="https://ror.org/0abcdef12")
    oak = named("I2", "Elm College of Art")
    profiles = [(1, "Ilona Varga", elm), (2, "Ilona Varga", oak), (3, "Tomas Reed", oak)]
    profiles += [(4, "Mina Okoro", elm), (5, "Tomasina Reedy", elm)]
    service.institutions = [elm, oak]
    service.authors = [named(f"A{n}", who, last_known_institutions=[at]) for n, who, at in profiles]
    service.works = [
        work(n, authorships=[byline(n, who, at["id"][-1], ORCID if n == 4 else None)])
        for n, who, at in profiles
    ]
    service.merged = {"A77": "A5"}


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        ({"authors": [LINK + "A77", "Reed, Tomas"], "orcids": ORCID}, [3, 4, 5]),
        ({"institutions": "elm college"}, [1, 4, 5]),
        ({"institutions": "https://ror.org/0abcdef12", "authors": "Ilona Varga"}, [1]),
        ({"institutions": "I2", "dois": ["10.5555/w1", "10.5555/w2"]}, [2]),
    ],
)
def test_people_and_institutions(people, fetch, options, numbers):
    assert not fetch(**options).missing
    assert sorted(saved()) == numbers


def test_a_name_that_fits_several_people_is_not_guessed(people, fetch):
    with pytest.raises(InputError, match=r"A1 Ilona Varga \(Elm College,.*A2 Ilona"):
        fetch(authors="Ilona Varga")
    with pytest.raises(InputError, match="merged or deleted"):
        fetch(authors="A404")


def test_a_roster(people, fetch):
    Path("staff.csv").write_text(
        "group,name,orcid,author_id,affiliation\n"
        f"a,Mina Okoro,{ORCID},,\na,T. Reedy,,openalex:A77,\nb,Tomas Reed,,,\n"
        'b,Ilona Varga,,,\nc,"Varga, Ilona",,,Elm College of Art\nc,Nia Nobody,,A9999999999,\n'
    )
    fetched = fetch(roster="staff.csv")
    assert sorted(saved()) == [2, 3, 4, 5]
    assert [missing.what for missing in fetched.missing] == ["Ilona Varga", "Nia Nobody"]


def test_an_enriched_export_merges_and_gains_references_and_counts(service, fetch):
    title = "Tidal clocks in the salt marsh beetle"
    service.works = [work(1, [2, 3, 9], cited_by_count=7), work(2, [3], cited_by_count=5)]
    service.works += [work(3, title=title, authorships=[byline(3, "Tomas Reed")]), work(9)]
    service.works += [work(4, title=title, publication_year=2003)]
    service.merged = {"doi:10.5555/earlier": "W2"}
    Path("export.csv").write_text(
        "title,authors,year,doi\nLanterns of the Marsh: Part 1,,2001,10.5555/W1\n"
        "Lanterns of the marsh. Part 2,,2002,10.5555/earlier\nA mistyped DOI,,2005,10.5555/w9\n"
        f'{title.upper()},"Reed, T.",2003,\nUnheard of,"Reed, T.",2004,\n'
    )
    missing = [missing.what for missing in fetch(enrich="export.csv").missing]
    assert missing == ["Unheard of", "W9 Lanterns of the marsh, part 9"]
    alone = build(read([Path("export.csv")]))
    for ingested in (
        build(read([Path("export.csv"), OUT])),
        extend(alone.corpus, alone.state, read([OUT])),
    ):
        corpus = ingested.corpus
        assert corpus.records.sort("year")["times_cited"].to_list() == [7, 5, 0, None, None]
        year = corpus.documents["year"].fill_null(0)
        links = sorted((year[citing], year[cited]) for citing, cited in corpus.citations.rows())
        assert links == [(2001, 0), (2001, 2002), (2001, 2003), (2002, 2003)]


def test_passing_faults_and_a_rate_limit_are_waited_out(service, fetch):
    service.works = [work(n) for n in range(230)]
    service.faults = {1: 500, 3: 429, 4: 429, 5: 503, 7: "cut"}
    assert fetch(filter="type:article").works == 230


def test_a_spent_budget_stops_at_once_and_the_download_resumes(service, fetch):
    service.works = [work(n) for n in range(450)]
    service.credits = 35
    with pytest.raises(ServiceError, match=r"budget is spent.*in 2 h 5 min.*same command"):
        fetch(search="lanterns")
    assert len(service.calls) == 4
    assert not OUT.exists()
    with pytest.raises(InputError, match="another request"):
        fetch(search="marsh")
    service.credits = 30
    fetch(search="lanterns")
    assert sorted(saved()) == list(range(450))


def test_a_cursor_that_expired_overnight_loses_nothing(service, fetch):
    service.works, service.credits = [work(n) for n in range(250)], 2
    with pytest.raises(ServiceError):
        fetch(filter="type:article")
    service.epoch, service.credits = 1, 100
    fetch(filter="type:article")
    assert sorted(saved()) == list(range(250))


def test_an_interruption_at_any_call_gives_the_same_file(service, fetch):
    service.works = [work(n, [200 + n % 3, 300]) for n in range(120)]
    service.works += [work(n, [5], type="book") for n in (200, 201, 400, 401)]
    service.works[0]["authorships"] = [byline(n) for n in range(101)]
    service.merged = {"W202": "W400"}
    options = {"filter": "type:article", "cited": True, "citing": True, "overwrite": True}
    assert fetch(**options).works == 124
    whole, calls, cost = OUT.read_bytes(), len(service.calls), 10_000 - service.credits
    for call in range(1, calls + 1):
        service.calls, service.credits, service.faults = (
            [],
            cost + 1,
            {call: 401},
        )  # 1 to count again
        with pytest.raises(ServiceError):
            fetch(**options)
        fetch(**options)
        assert OUT.read_bytes() == whole


def test_the_key_goes_only_into_the_header(service, fetch, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv(KEY_VARIABLE, KEY + "\n")
    service.key, service.works = KEY, [work(n) for n in range(150)]
    for faults in ({3: 401}, dict.fromkeys(range(4, 8), 500)):
        service.faults = faults
        with pytest.raises(ServiceError, match=r"Bearer \[key\]"):
            fetch(search="lanterns")
    assert KEY.encode() not in Path("works.jsonl.resume").read_bytes()
    fetch(search="lanterns")
    assert {header for _, header in service.calls} == {f"Bearer {KEY}"}
    assert KEY not in caplog.text + OUT.read_text() + str([url for url, _ in service.calls])


def test_the_key_does_not_follow_a_redirect_elsewhere(service, fetch, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    with Service() as other:
        service.moved_to, other.works = other.url, [work(1)]
        assert fetch(search="lanterns").works == 1
    assert {header for _, header in other.calls} == {None}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say which works"),
        ({"filter": "2020"}, "not a filter"),
        ({"filter": "colour:red"}, "colour is not a valid field"),
        ({"orcids": "12"}, "not an ORCID"),
        ({"dois": "absent.txt"}, "does not exist"),
        ({"search": "word " * 900}, "Shorten"),
        ({"search": "a", "output": "works.csv"}, "JSON Lines"),
    ],
)
def test_mistakes(fetch, options, message):
    with pytest.raises(InputError, match=message):
        fetch(**options)


def test_a_large_download_fills_several_files_and_replaces_none(service, fetch, monkeypatch):
    monkeypatch.setattr(fetching, "_FILE_BYTES", 5000)
    service.works = [work(n) for n in range(12)]
    files = fetch(search="lanterns").files
    assert len(files) > 1
    assert sorted(number for file in files for number in saved(file)) == list(range(12))
    with pytest.raises(InputError, match="--overwrite"):
        fetch(search="lanterns")


@pytest.mark.parametrize("name", ["topics.csv", "topics.xlsx", "topics.parquet"])
def test_the_topics_are_a_taxonomy(service, name):
    service.topics = [topic(n) for n in range(120)]
    assert bibclust.fetch_topics(name, api_url=service.url) == 120
    rows = read_taxonomy(Path(name)).concepts
    assert rows["depth"].value_counts(sort=True)["count"].to_list() == [120, 12, 2]
    assert rows.filter(pl.col("node_id") == "T10115")["label"].item() == "Theme 115"


def test_the_command(service):
    service.works = [work(1), work(2)]
    Path("dois.txt").write_text("\n".join(f"10.5555/w{n}" for n in range(1, 31)))
    words = ["fetch", "--api-url", service.url, "--dois", "dois.txt", "-o", str(OUT)]
    said = CliRunner().invoke(app, words, catch_exceptions=False).stdout
    assert said.startswith("Expected: up to 30 works asked for, for about $0.0001.")
    assert "Saved 2 works" in said
    assert pl.read_csv("works.jsonl.missing.csv").height == 28


@pytest.mark.parametrize("room", [100, 60_000], ids=["for the journal", "for the works"])
def test_a_full_disk_leaves_the_earlier_download(service, fetch, room):
    service.works = [work(n, title="Lanterns " * 2000) for n in range(12)]
    (file,) = fetch(search="lanterns", output="works.jsonl").files
    earlier = file.read_bytes()
    with pytest.raises(InputError, match=r"disk (is full|has room)"), room_for(room):
        fetch(search="lanterns", output="works.jsonl", overwrite=True)
    assert file.read_bytes() == earlier
