"""Cut and garbled files give a batch or a clear refusal, and never lose a record in silence."""

import os
import random
import time

import pytest

from bibclust.errors import InputError
from support import exports

PAPERS = exports.three_papers()
WRITERS = exports.RECORD_WRITERS + exports.LINK_WRITERS
SPLINTERS = [
    *(bytes([code]) for code in b"\"'{}[]()<>,;|:=#%@\\/&\t\n\r\0\x1e\x1f\xff 0-"),
    *(b"\nER\n", b"\nTY  - ", b"\n.I 1\n", b"null", b"9" * 30, b"@string{", b"[" * 2000),
    "北\u2028ß".encode(),
]


def garbled(data, chance):
    for _ in range(chance.randint(1, 4)):
        at, span = chance.randrange(len(data) + 1), chance.choice([0, 1, 8, 300])
        moved = data[chance.randrange(len(data) + 1) :][: chance.choice([3, 200])]
        data = (
            data[:at]
            + chance.choice([b"", moved, *chance.sample(SPLINTERS, 3)])
            + data[at + span :]
        )
    return data


def test_garbled_files_are_read_or_refused(batch_from):
    """Runs a fixed series, and goes on for `BIBCLUST_FUZZ_SECONDS` if that is set."""
    samples = [write(PAPERS) for write in WRITERS]
    end = time.monotonic() + float(os.environ.get("BIBCLUST_FUZZ_SECONDS", 0))
    seed = 0
    while seed < 3 * len(samples) or time.monotonic() < end:
        data = garbled(samples[seed % len(samples)], random.Random(seed))
        try:
            batch = batch_from(data)
        except InputError as error:
            assert "export.dat" in str(error), seed
        else:
            assert sum(file.records for file in batch.files) == len(batch.records), seed
            assert batch.authors["row"].is_in(batch.records["row"].implode()).all(), seed
        seed += 1


@pytest.mark.parametrize(
    "write",
    [
        *(exports.wos_text, exports.wos_bibtex, exports.scopus_csv, exports.scopus_ris),
        *(exports.openalex_lines, exports.openalex_page, exports.crossref_json),
        *(exports.medline, exports.pubmed_xml, exports.bibtex, exports.table_csv),
    ],
)
def test_a_cut_in_the_last_record_is_reported_and_the_rest_is_read(write, batch_from):
    whole = write(PAPERS)
    cut = batch_from(whole[: whole.rindex(b"Mauerflechten") + 6])
    assert cut.records["title"][:2].to_list() == [paper.title for paper in PAPERS[:2]]
    assert [problem.line for problem in cut.files[0].problems] == [
        batch_from(whole).records["line"][2]
    ]


@pytest.mark.parametrize(
    ("write", "sound", "broken", "titles"),
    [
        (exports.openalex_lines, b'"publication_year": 2005', b'"publication_year" 2005', 2),
        (exports.openalex_page, b'"publication_year": 2005', b'"publication_year" 2005', 2),
        (exports.pubmed_xml, b"&amp;", b"&", 3),
        (exports.bibtex, b"a survey", b"{a survey", 3),
        (exports.wos_text, b"000002\nER", b"000002", 3),
        (exports.table_csv, b"2005,", b"2005,one,too,many,", 2),
    ],
)
def test_a_fault_in_the_middle_costs_one_record_at_most(write, sound, broken, titles, batch_from):
    batch = batch_from(write(PAPERS).replace(sound, broken))
    assert len(batch.records) == titles
    assert batch.records["title"][[0, -1]].to_list() == [PAPERS[0].title, PAPERS[2].title]
    assert [problem.line for problem in batch.files[0].problems] == [
        batch_from(write(PAPERS)).records["line"][1]
    ]


@pytest.mark.parametrize("write", [exports.table_xlsx, exports.table_parquet])
def test_a_cut_binary_file_is_refused(write, batch_from):
    with pytest.raises(InputError, match=r"export\.dat cannot be .* again"):
        batch_from(write(PAPERS)[:-40])
