"""Runs the examples of the README and the manual, each page in a folder of its own."""

import ast
import inspect
import re
import shutil
import socket
from pathlib import Path

import polars as pl
import pytest
from typer.main import get_command
from typer.testing import CliRunner

import bibclust
from bibclust.cli import app
from bibclust.datasets.demo import demo_files
from support.browser import CHROMIUM
from support.manual import Example, anchors, examples, links, mentions
from support.tables import write_records

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = get_command(app).commands

# The one rule: an example that needs any of these is checked against the parser or the function's
# signature, and not run. Nor is a later one that names the output it would have made.
NEEDS = {
    "the network": r"^(fetch|snapshot)\b|\b(fetch|fetch_topics|snapshot)\(|--semantic|semantic=",
    "a server": r"^(serve|demo)\b",
    "a scheduler": r"--scheduler|scheduler=",
    "real data": r"cacm\.all\.gz",
} | ({} if CHROMIUM else {"an installed browser": r"\.(png|svg)\b"})


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """What the examples name without showing it."""
    folder = tmp_path_factory.mktemp("desk")
    (folder / "exports").mkdir()
    for file in demo_files():
        shutil.copy(file, folder / "exports")
    project = bibclust.run(folder / "exports", folder / "study")
    project.mapping()
    busiest = project.authors.sort("papers", "author_id", descending=True)["name"].head(5)
    roster = pl.DataFrame({"group": ["Optics", "Logic"] * 3, "name": [*busiest, "Wei Chen"]})
    roster.write_excel(folder / "staff.xlsx")
    roster.write_csv(folder / "staff.csv")
    dois = project.corpus.records["doi"].drop_nulls().head(3)
    (folder / "bibliography.txt").write_text("\n".join(dois))
    write_records(folder / "more.txt", ("new", "Counting citations", "Quill, Ada", ";".join(dois)))
    return folder


@pytest.fixture
def offline(monkeypatch):
    def refuse(*_, **__):
        pytest.fail("This example needs the network, and NEEDS does not say so.")

    monkeypatch.setattr(socket, "create_connection", refuse)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_work(page, desk, tmp_path, monkeypatch, offline):
    found = list(examples(page.read_text(encoding="utf-8")))
    first_use = re.search(
        r"(?m)^(?!serve).*\bstudy\b", "\n".join(example.text for example in found)
    )
    makes_its_own = first_use and re.search(r"\brun\b", first_use[0])
    ignored = shutil.ignore_patterns("study") if makes_its_own else None
    monkeypatch.chdir(shutil.copytree(desk, tmp_path / "desk", ignore=ignored))
    variables, left_out = {}, list(NEEDS.values())
    for example in found:
        if example.kind == "file":
            Path(example.name).write_text(example.text, encoding="utf-8")
        elif re.search("|".join(left_out), example.text):
            unmade = [name for name in check(example) if not Path(name).exists()]
            left_out += [rf"(?<![\w.-]){re.escape(name)}(?![\w.-])" for name in unmade]
        elif example.kind == "python":
            exec(compile(example.text, page.name, "exec"), variables)
        else:
            result = CliRunner().invoke(app, example.arguments, catch_exceptions=False)
            assert result.exit_code == 0, f"bibclust {example.text}\n{result.output}"
            assert result.stdout and "No record fits" not in result.stdout, example.text


def check(example):
    """Raise if an example has an unknown or faulty option. Returns the output that it names."""
    if example.kind == "command":
        name, *arguments = example.arguments
        output = COMMANDS[name].make_context(name, arguments).params.get("output")
        return [str(output)] if output else []
    for call in ast.walk(ast.parse(example.text)):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
            owners = {"bibclust": bibclust, "project": bibclust.Project}
            if owner := owners.get(ast.unparse(call.func.value)):
                signature = inspect.signature(getattr(owner, call.func.attr))
                signature.bind_partial(**{keyword.arg: None for keyword in call.keywords})
    return []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_running_text_names_real_commands_and_options(page):
    for command, options in mentions(page.read_text(encoding="utf-8")):
        known = {
            flag for each in COMMANDS[command].params for flag in each.opts + each.secondary_opts
        }
        assert set(options) <= known | {"--help"}, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_its_heading(page):
    for path, anchor in links(page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target.read_text(encoding="utf-8")), anchor


def test_the_python_page_names_what_exists(desk):
    project = bibclust.load(desk / "study")
    owners = {
        "`bibclust`": bibclust,
        "A project": project,
        "A mapping": project.mapping(),
        "A comparison": bibclust.run(demo_files()).groups(desk / "staff.csv"),
        "A step of guided search": project.feedback("open access"),
    }
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (.*) \| `(.*)` \|$", page)
    assert set(owners) <= dict(rows).keys()
    for title, names in rows:
        owner = project if title.startswith("…") else owners[title]
        assert [name for name in names.split("`, `") if not hasattr(owner, name)] == []


def test_examples_are_found_in_their_order():
    page = (
        "Save `a.txt`:\n\n```text\nbibclust no\n```\n\n"
        "```sh\npip install x\nA=1 bibclust run 'a b' \\\n  -o study | less  # why\n```\n\n"
        "1. Then\n   ```python\n   x = 1\n   ```\n"
    )
    file, command, code = examples(page)
    assert (file.name, file.text, code.text) == ("a.txt", "bibclust no\n", "x = 1\n")
    assert command.arguments == ["run", "a b", "-o", "study"]


def test_an_example_that_is_not_run_is_still_checked():
    assert check(Example("command", "fetch --search bees -o bees.jsonl")) == ["bees.jsonl"]
    with pytest.raises(Exception, match="No such option"):
        check(Example("command", "serve study --prot 80"))
    with pytest.raises(TypeError, match="semantics"):
        check(Example("python", "project.map(semantics=True)"))
