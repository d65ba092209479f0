"""A trial for each parser: on damaged input it refuses with a message, or accounts for all of it.

A trial takes a source of chance and the path of a file to write.
"""

import random
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import polars as pl

from bibclust import names
from bibclust.analyses.groups.roster import read_roster
from bibclust.analyses.search import query
from bibclust.analyses.taxonomy.reading import read_taxonomy
from bibclust.cluster.settings import Settings
from bibclust.errors import InputError
from bibclust.files import File, read_table
from bibclust.ingest.authors.corrections import read_corrections
from bibclust.ingest.batch import Batch
from bibclust.ingest.build import build
from bibclust.ingest.openalex.ids import dois_of
from bibclust.ingest.openalex.query import WorksQuery
from bibclust.ingest.openalex.work_filter import WorkFilter
from bibclust.ingest.readers import read
from bibclust.ingest.readers.cleaning import CLEANERS
from bibclust.ingest.readers.scopus_references import split_references
from support import exports
from support.damage import flipped, garbled, garbled_inside, mistyped, nicked
from support.taxonomy_files import SPELLINGS

PAPERS = [replace(paper, abstract="Walls.") for paper in exports.many_papers(5, references=2)]
BINARY = [exports.wos_excel, exports.table_xlsx, exports.table_parquet, exports.openalex_parquet]
NAMES = [
    *("van der Wyk, Pieter J.", "ROY BC", "J.-P. Lind Jr.", "Dr. Åse Ødegård, PhD", "王伟"),
    *("Moss Study Group (MSG)", "[Anonymous]", "O'Quill, M., III"),
]
ADDRESSES = ["Dept of Botany, Oak Univ, Elmton, MA 01000 USA", "Moss, Inc., Tarn, UK. a@b.org"]
REFERENCES = [
    *(exports.scopus_reference(PAPERS[0], grammar) for grammar in (2022, 2023)),
    exports.wos_reference(PAPERS[1]),
    "Roy, B. C., & Lind, A. (1990). Moss on walls. J Moss, 4(2), 1–9. https://doi.org/10.5555/a",
    '[3] B. Roy and A. Lind, "Moss on walls," J Moss, vol. 4, pp. 1-9, 1990.',
    "Roy BC, Lind A. Moss on walls. J Moss. 1990;4(2):1-9.",
]
PUBLISHED = {
    "asjc": "code,field\n1000,General Animals\n1001,Bees\n1002,Sheep\n1100,Glass\n",
    "msc": "code\ttext\n26-XX\tAnimals\n26Exx\tBees\n2600000\tSheep\n28-XX\tGlass\n",
    "arxiv": "group,group_name,archive,archive_name,category,name\n"
    "a,Animals,a,Animals,a.B,Bees\na,Animals,a,Animals,a.S,Sheep\ng,Crafts,g,Crafts,g.G,Glass\n",
    "openalex": "domain_id,domain_name,field_id,field_name,subfield_id,subfield_name,topic_id,"
    "topic_name\n1,Animals,11,Kept,111,Small,1,Bees\n1,Animals,11,Kept,112,Large,2,Sheep\n"
    "2,Crafts,21,Hot,211,Clear,3,Glass\n",
}
FILTERS = [
    "publication_year:2015-2020|>2022,is_oa:true,type:!book",
    "institutions.country_code:nl+de,from_publication_date:2020-01-31,cites:W12|W13",
]


@cache
def _written(write):
    return write(PAPERS)


def _attempt(reader, path, data):
    """What `reader` makes of the data; None if it refuses, which it must do by the file's name."""
    path.write_bytes(data)
    try:
        return reader(path)
    except InputError as error:
        assert path.name in str(error), error
        return None


def _batch(path, data):
    batch = _attempt(lambda path: read([path]), path, data)
    if batch is not None:
        assert sum(file.records for file in batch.files) == len(batch.records)
        assert sum(f.references for f in batch.files) == len(batch.references) + len(batch.links)
        assert batch.authors["row"].is_in(batch.records["row"].implode()).all()
    return batch


def garbled_export(write, chance, path):
    data = _written(write)
    if write not in BINARY:
        _batch(path, garbled(data, chance))
    else:
        _batch(path, (garbled_inside if data.startswith(b"PK") else flipped)(data, chance))


def nicked_export(write, chance, path):
    """A nick in one record costs no other its title or authors, and a loss is reported."""
    data, at = File("", _written(write)).utf8, chance.randrange(1, len(PAPERS) - 1)
    # From this record's title to the next one's, so that the nick may hit what parts the two.
    start, end = (data.rindex(paper.title.encode()) for paper in PAPERS[at : at + 2])
    if (
        write is exports.semantic_scholar_json or "scopus" in write.__name__
    ):  # references have titles
        start, end = (data.index(paper.title.encode()) for paper in PAPERS[at : at + 2])
    batch = _batch(path, nicked(data, chance, start, end))
    if batch is None or batch.files[0].problems:
        return
    assert len(batch.records) >= len(PAPERS)
    bylines = batch.authors.join(batch.records, "row")["title"].to_list()
    for paper in PAPERS[:at] + PAPERS[at + 2 :]:
        assert bylines.count(paper.title) == len(paper.authors)


def nicked_links(write, chance, path):
    """Each line but the nicked one and its neighbour gives a link, unless a problem is reported."""
    data = _written(write)
    batch = _batch(path, nicked(data, chance, len(data) * 2 // 3))
    if batch is not None and not batch.files[0].problems:
        assert len(batch.links) >= sum(len(paper.cites) for paper in PAPERS) - 2


def _listed(reader, header, row, chance, path):
    """A nick takes in three short rows at most."""
    data = "\n".join([header, *map(row.format, "abcdefgh")]).encode()
    _attempt(reader, path, garbled(data, chance))
    found = _attempt(reader, path, nicked(data, chance, len(header) + 1))
    assert found is None or len(found) >= 8 - 3


def taxonomy(text, chance, path):
    _attempt(read_taxonomy, path, garbled(text.encode(), chance))
    if found := _attempt(read_taxonomy, path, nicked(text.encode(), chance, len(text) - 12)):
        assert {"Bees"} <= set(found.concepts["label"])
        assert found.concepts["parent_id"].drop_nulls().is_in(list(found.rows)).all()


def personal_names(chance, _):
    written = pl.Series([mistyped(NAMES, chance) for _ in range(50)])
    parsed = names.parse(written)
    assert len(parsed) == len(written)
    same = names.matches(parsed, parsed).filter(pl.col("left") == pl.col("right"))
    assert set(same["left"]) >= set((parsed["surname"] != "").arg_true())


def addresses(chance, _):
    written = ["Elm College, " + mistyped(ADDRESSES, chance) for _ in range(50)]
    found = CLEANERS["affiliations"](pl.DataFrame({"row": range(50), "affiliation": written}))
    assert found["row"].to_list() == list(range(50))
    assert not found["affiliation"].str.contains(r"\w@\w").any()


def references(chance, _):
    """Every reference of every grammar ends in one of the classes of the account."""
    cited = [
        (row % 5, grammar, mistyped(REFERENCES, chance))
        for row in range(30)
        for grammar in ("id", "wos", "scopus", "free")
    ]
    records = pl.DataFrame({"row": range(5), "source": "table", "title": [p.title for p in PAPERS]})
    table = pl.DataFrame(cited, ["row", "grammar", "text"], orient="row")
    account = build(Batch.of(records=records, references=table)).account
    linked = account.linked_to_records + account.linked_to_cited_works
    assert linked + account.repeated + account.self_references + account.unusable == len(cited)


def scopus_lists(chance, _):
    """Splitting a list loses no letter or digit."""
    lists = ["; ".join(mistyped(REFERENCES, chance) for _ in range(5)) for _ in range(10)]
    found = split_references(pl.DataFrame({"row": range(10), "file": "a", "references": lists}))
    before, after = ("".join(filter(str.isalnum, "".join(t))) for t in (lists, found["text"]))
    assert before == after


def search_queries(chance, _):
    typed = ['moss^2.5 -"dry walls" lich* author:"Roy, B" year:1990-2000', "doi:10.5555/a key:p1"]
    for _ in range(10):
        with suppress(InputError):
            parsed = query.parse("fern " + mistyped([*typed, *REFERENCES], chance))
            assert "fern" in parsed.wanted or "fern" in "".join(parsed.identifiers)


def sizes(chance, _):
    for _ in range(20):
        with suppress(InputError):
            found = Settings.of(sizes=mistyped(["30,200", "10; 100 1000"], chance)).sizes or ()
            assert list(found) == sorted(set(found))
            assert min(found, default=2) >= 2


def openalex_filters(chance, _):
    with suppress(InputError):
        asked = WorksQuery.of(
            mistyped(["moss OR dry AND walls"], chance), mistyped(FILTERS, chance)
        )
        work_filter = WorkFilter.of(asked)
        works = pl.read_ndjson(_written(exports.openalex_lines), schema=work_filter.schema)
        lines = pl.read_lines(_written(exports.openalex_lines))
        passes = works.select(work_filter.passes).to_series()
        assert lines.select(work_filter.may_pass(pl.col("line"))).to_series().filter(passes).all()


def _each(trial, writers):
    return {f"{trial.__name__} {write.__name__}": partial(trial, write) for write in writers}


_LISTS = {
    "table": (lambda path: read_table(path, ["id", "name"]).rows, "id;name", 'row {0};"Roy; {0}"'),
    "roster": (read_roster, "group,name,orcid,outside_citations", 'Botany,"Roy{0}, Ben",,12'),
    "corrections": (read_corrections, "name,same_as,records", '"Roy{0}, B","Roy, Ben",p1; p2'),
    "doi table": (lambda path: dois_of([path]), "doi,year", "10.5555/{0},2019"),
    "doi list": (lambda path: dois_of([path]), "", "https://doi.org/10.5555/{0}"),
}
_TYPED = (
    personal_names,
    addresses,
    references,
    scopus_lists,
    search_queries,
    sizes,
    openalex_filters,
)
TRIALS = {
    **_each(garbled_export, exports.RECORD_WRITERS + exports.LINK_WRITERS),
    **_each(nicked_export, [write for write in exports.RECORD_WRITERS if write not in BINARY]),
    **_each(nicked_links, exports.LINK_WRITERS),
    **{name: partial(_listed, *parts) for name, parts in _LISTS.items()},
    **{f"taxonomy {name}": partial(taxonomy, t) for name, t in (SPELLINGS | PUBLISHED).items()},
    **{trial.__name__: trial for trial in _TYPED},
}


def run(name, seed, folder):
    TRIALS[name](random.Random(f"{name} {seed}"), folder / "input.dat")
