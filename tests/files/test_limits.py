"""Input past each stated limit is refused by a process with far too little memory to read it."""

import gzip
import io
import json
import os
import subprocess
import sys
import zipfile

import polars as pl
import pytest

from bibclust.files import limits
from support.exports import workbook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap needs Linux")

READER = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from bibclust.errors import InputError
from bibclust.ingest.readers import read
from bibclust.analyses.taxonomy.reading import read_taxonomy
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    try:
        found = read_taxonomy(path) if "taxonomy" in path.name else read([path])
        said = " ".join(problem.reason for problem in found.files[0].problems)
    except InputError as error:
        said = str(error)
    print(json.dumps([path.name, said]), flush=True)
"""
LONG = b"x" * (limits.FIELD_BYTES + 1)
MEGABYTE = gzip.compress(b" " * 10**6)


def zipped(members, into=b""):
    """A zip file, which takes its other members from `into`."""
    data = io.BytesIO()
    if into:
        source = zipfile.ZipFile(io.BytesIO(into))
        members = {name: source.read(name) for name in source.namelist()} | members
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def parquet(titles, **options):
    data = io.BytesIO()
    pl.LazyFrame().select(title=titles).sink_parquet(data, **options)
    return data.getvalue()


def sheet(rows, text="title"):
    xml = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return zipped({"xl/worksheets/sheet1.xml": xml}, workbook(A=[[text]]))


def ods(rows, columns):
    return zipped(
        {
            "content.xml": f'<table:table ><table:table-row table:number-rows-repeated="{rows}">'
            f'<table:table-cell table:number-columns-repeated="{columns}" '
            'office:value-type="float" office:value="1"/></table:table-row></table:table>'
        }
    )


def cell(row, column="A"):
    return f'<row r="{row}"><c r="{column}{row}" t="s"><v>0</v></c></row>'


def swelling(definition, levels=30):
    return "".join(definition.format(level + 1, level) for level in range(levels)).encode()


CASES = {
    "gzip": (lambda: MEGABYTE * 2000, "unpacks to more"),
    "gzip in zip": (lambda: zipped({"a": MEGABYTE * 2000}), "unpacks to more"),
    "zip": (lambda: zipped(dict.fromkeys("abcdef", LONG)), "unpacks to more"),
    "zip in zips": (lambda: zipped({"a": zipped({"b": zipped({"c": MEGABYTE})})}), "levels deep"),
    "xlsx corner": (lambda: sheet(cell(1) + cell(10**6, "XFD")), "spans 16,384,000,000 cells"),
    "xlsx filled": (lambda: sheet("".join(map(cell, range(1, 50_000))), "x" * 32_000), "unpacks"),
    "ods": (lambda: ods(10**6, 1000), "spans 1,000,000,000 cells"),
    "parquet rows": (lambda: parquet(pl.repeat(True, 10**8)), "spans 100,000,000 cells"),
    "parquet shared": (lambda: parquet(pl.repeat("x" * 10**4, 2 * 10**5)), "unpacks"),
    "parquet packed": (
        lambda: parquet(pl.format("{}{}", pl.int_range(120), pl.lit("x" * 10**6))),
        "unpacks",
    ),
    "columns": (lambda: b"title" + b",x" * 10**6, "more than 2,000 columns"),
    "empty cells": (lambda: b"title" + b",x" * 1500 + b"\na" * 10**6, "spans 1,500,998,499 cells"),
    "csv field": (lambda: b"id,title\n1," + LONG, "a field is longer"),
    "csv quote": (lambda: b'id,title\n1,"' + LONG, "a field is longer"),
    "csv quotes": (lambda: b"id,title\n" + b'a","b\n' * 30_000, ""),
    "ris field": (lambda: b"TY  - JOUR\nTI  - " + LONG, "a field is longer"),
    "bibtex field": (lambda: b"@misc{a, title = {" + LONG + b"}}", "a field is longer"),
    "bibtex braces": (lambda: b"@misc{a,\n title = " + b"{" * 10**6 + b"}" * 10**6, "line by line"),
    "bibtex macros": (
        lambda: swelling("@string{{m{0} = m{1} # m{1}}}\n", 60) + b"@misc{a, title = m60}",
        "",
    ),
    "json field": (lambda: b'[{"DOI": "10.5555/a", "title": "' + LONG + b'"}]', "field is longer"),
    "json depth": (lambda: b'[{"DOI": "10.5555/a", "x": ' + b"[" * 10**6, "malformed"),
    "json lines depth": (
        lambda: b'{"DOI": "10.5555/a", "x": ' + b"[" * 10**6 + b"]" * 10**6 + b"}",
        "malformed",
    ),
    "pubmed field": (lambda: b"<PubmedArticle>" + LONG, "a field is longer"),
    "pubmed entities": (
        lambda: (
            b"<!DOCTYPE PubmedArticleSet [%b]><PubmedArticle>&e30;</PubmedArticle>"
            % swelling('<!ENTITY e{0} "&e{1};&e{1};">')
        ),
        "malformed",
    ),
    "pubmed depth": (lambda: b"<PubmedArticle>" + b"<a>" * 10**6, "200 levels"),
    "taxonomy entities": (
        lambda: b"<!DOCTYPE r [%b]><r>&e30;</r>" % swelling('<!ENTITY e{0} "&e{1};&e{1};">'),
        "declares XML entities",
    ),
    "taxonomy xml depth": (lambda: b"<!---->" + b"<a>" * 10**7, "200 levels"),
    "taxonomy turtle depth": (lambda: b"@prefix : <a:> .\n:a :b " + b"[:b " * 10**6, "malformed"),
    "taxonomy concepts": (lambda: b"a\n" * 10**7, "500,000 concepts"),
    "taxonomy levels": (lambda: b"".join(b" " * n + b"a\n" for n in range(2000)), "50 levels"),
    "taxonomy blank lines": (lambda: b"\n" * 200_000, "no concepts"),
}


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, (content, _) in CASES.items():
        (folder / name).write_bytes(content())
    with (folder / "size").open("wb") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    # Each thread reserves memory of its own, so the cap would else depend on the machine.
    threads = dict.fromkeys(["POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "BIBCLUST_THREADS"], "2")
    command = [sys.executable, "-c", READER, folder]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | threads)
    for path in folder.iterdir():
        path.unlink()
    assert done.returncode == 0, done.stdout[-300:] + done.stderr[-2000:]
    return dict(map(json.loads, done.stdout.splitlines()))


def test_input_past_a_limit_is_refused_or_reported_under_a_memory_cap(messages):
    expected = {name: message for name, (_, message) in CASES.items()} | {"size": "limit of 4 GB"}
    assert {name: said for name, said in messages.items() if expected[name] not in said} == {}
    assert messages.keys() == expected.keys()
