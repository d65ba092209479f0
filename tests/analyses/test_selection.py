"""Choosing records, and what a view does to each output."""

import json

import polars as pl
import pytest
from typer.testing import CliRunner

import bibclust
from bibclust.analyses.analysis import FIGURE, FORMS
from bibclust.analyses.registry import outputs
from bibclust.cli import app
from bibclust.core.filters import Condition, parse
from bibclust.datasets.demo import demo_files
from bibclust.errors import InputError

RECORDS = """id,doi,title,authors,year,type,language,venue,keywords,affiliations,times_cited,references
a,10.5555/a,Camera traps in forests,"Quill, Ada",2010,Article,English,Ecology Letters,Camera trap,"Univ Oslo, Norway",30,Old
b,,A camera-trap survey,"Quill, Ada; Börger, Egon",2015,Review,English,Ecology,Survey,"Univ Chile, Chile",5,a; Old
c,,The art of the trap,"Börger, Egon",2019,Article,Chinese,ECOLOGY LETTERS,,"Univ Oslo, Norway",0,a; b
d,,Articles on 机器学习,"Reed, Cy",,Article,,Écologie,camera traps,,,a; Rare
"""  # noqa: E501


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("selection")
    (folder / "records.csv").write_text(RECORDS, encoding="utf-8")
    (folder / "staff.csv").write_text(
        "group,name\nField work,Ada Quill\nTheory,Egon Börger\n", "utf-8"
    )
    (folder / "fields.txt").write_text("Methods\n  Cameras\n  Nets\nTheory\n  Models\n")
    project = bibclust.run(folder / "records.csv", folder / "p")
    project.groups(folder / "staff.csv")
    project.map(folder / "fields.txt")
    project.pin(0, "Nets")
    return project


@pytest.fixture(scope="module")
def demo():
    return bibclust.run(demo_files())


@pytest.mark.parametrize(
    ("where", "keys"),
    [
        ("", "abcd"),
        ("year:2010-2015", "ab"),
        ("Year: 2015–", "bc"),
        ("year:-2010,2019", "ac"),
        ("-year:2015-", "ad"),
        ("type:REVIEW", "b"),
        ("type:article, review -language:chinese", "abd"),
        ("venue:“ecology letters”", "ac"),
        ("venue:ecology", "b"),
        ("venue:ecolog*", "abcd"),
        ("author:borger", "bc"),
        ('author:"Quill, A.",Reed', "abd"),
        ("institution:oslo", "ac"),
        ("country:cl", "b"),
        ("country:Norway", "ac"),
        ('keyword:"camera trap"', "a"),
        ('"camera trap"', "abd"),
        ("art", "c"),
        ("art*", "cd"),
        ("机器", "d"),
        ("trap -survey,forest", "cd"),
        ("cluster:0", "abcd"),
        ("area:Methods", "abcd"),
        ("area:Cameras", ""),
        ('group:"field work"', "ab"),
        ("database:table file:RECORDS.csv", "abcd"),
        ("file:cords.csv", ""),
        ("key:b,c", "bc"),
        ("doi:https://doi.org/10.5555/A", "a"),
        ("cited:5-", "ab"),
        ("cited:0", "cd"),
    ],
)
def test_each_field(project, where, keys):
    assert "".join(project.where(where).table("papers")["key"]) == keys


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("yaer:2010", "Did you mean year"),
        ("year:", "needs a value"),
        ("year:201", "Cannot read the years"),
        ("year:2015-2010", "Write 2010-2015"),
        ('venue:"Ecology', "quotation mark"),
        ("type:article,", "comma"),
        ("cluster:9", "no cluster 9"),
        ("cluster:first", "number"),
        ("country:Narnia", "two-letter"),
        ("group:Nobody", "Field work, Theory"),
        ("author:Nobody", "No record has the author"),
        ("(.)", "nothing to look for"),
    ],
)
def test_a_mistake_is_named(project, where, message):
    with pytest.raises(InputError, match=message):
        project.where(where)


def test_quotation_marks_protect_commas_colons_and_spaces():
    assert parse('-author:"Quill, Ada",Reed "type: a"') == [
        Condition("author", ("Quill, Ada", "Reed"), is_negated=True),
        Condition("text", ("type: a",)),
    ]


def test_outside_records_are_not_counted_but_still_cite(project):
    view = project.where("year:-2015").where("type:article,review")
    assert view.table("papers")["key", "local_citations"].rows() == [("a", 3), ("b", 1)]
    assert view.documents["key", "is_record"].rows()[2:] == [("Old", False)]
    assert view.authors["name", "papers", "local_citations"].rows() == [
        ("Quill, Ada", 2, 4),
        ("Börger, Egon", 1, 1),
    ]
    assert view.clusters["cluster_id", "size"].rows() == [(0, 2)]
    assert view.table("groups")["distinct_papers"].to_list() == [2, 1]
    assert view.table("taxonomy-coverage").filter(label="Nets")["records"].item() == 2
    assert view.show(0).citers["key"].to_list() == ["c", "d"]
    assert sorted(view.search("trap")["key"]) == ["a", "b"]
    assert (view.info()["records"], view.info()["citations_to_records"]) == (2, 1)
    assert project.search("trap type:review")["key"].to_list() == ["b"]


def test_outside_records_still_set_the_norms(demo):
    view = demo.where(f"cited:{demo.corpus.records['times_cited'].median():.0f}-")
    rows = view.paper_indicators
    assert rows.equals(demo.paper_indicators[rows["doc_id"]])
    assert rows["ncs"].mean() > 1.1 > demo.paper_indicators["ncs"].mean()


@pytest.mark.parametrize("where", ["year:2012-2016", "year:1000"])
def test_every_output_takes_a_view_and_lists_nothing_outside_it(demo, where):
    view = demo.where(where)
    inside, outside = view.study.records["doc_id"], demo.where(f"-{where}").study.records["doc_id"]
    assert len(inside) + len(outside) == demo.corpus.record_count
    authors = demo.authorships.filter(pl.col("doc_id").is_in(inside.implode()))["author_id"]
    needed = {"cluster_id": view.clusters["cluster_id"].min(), "author_id": authors.min()}
    for output in (output for form in FORMS for output in outputs(form)):
        options = {n: needed[n] for n, o in output.options.items() if o.default is o.empty}
        if None in options.values():
            continue
        built = output.build(view.study, **options)
        if output.form is not FIGURE:
            view.export_bytes(output.name, "a" + next(iter(output.form.writers)))
        if isinstance(built, pl.DataFrame):
            for column in {"doc_id", "citing_id", "representative_id"} & set(built.columns):
                assert not built[column].is_in(outside.implode()).any(), output.name
            if "author_id" in built.columns:
                assert built["author_id"].is_in(authors.implode()).all(), output.name
    assert set(view.network("document")) == set(inside)
    assert set(view.network("author")) == set(authors)
    assert view.table("years")["papers"].sum() == len(inside)
    drawn = [i for trace in view.figure("map").data if trace.meta for i in trace.customdata]
    assert sorted(drawn) == inside.to_list()


def test_a_view_follows_the_project_and_leaves_it_whole(project):
    project = bibclust.Project.of(project.study)
    view = project.where("key:a")
    view.rename_cluster(0, "Traps")
    assert view.clusters["label", "size"].rows() == [("Traps", 1)]
    assert project.clusters["label", "size"].rows() == [("Traps", 4)]


def test_the_commands_take_a_view(project, tmp_path):
    def printed(command, *rest):
        words = [command, str(project.path), *rest, "--where", "type:review"]
        return CliRunner().invoke(app, words, catch_exceptions=False).stdout

    assert "1 of 4 records" in printed("export", "papers", "-o", str(tmp_path / "p.csv"))
    assert pl.read_csv(tmp_path / "p.csv")["key"].to_list() == ["b"]
    assert printed("show").strip().endswith("(1)")
    assert [row["key"] for row in json.loads(printed("search", "trap", "--json"))] == ["b"]
    assert json.loads(printed("groups", "--json"))["summary"][0]["distinct_papers"] == 1
