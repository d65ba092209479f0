"""How long each job takes as a user types it, and from Python, on small and large real exports."""

import os
import shutil
import tempfile

import polars as pl

import bibclust as api
from benchmarks.harness import bibclust, print_table, real_data, timed, work_folder


def jobs(source, more, folder):
    """In an order in which a user might run them: a name, the arguments, and the same in Python."""
    path, roster, fixes = folder / "project", folder / "roster.csv", folder / "fixes.csv"
    yield "run", ["run", source, "-o", path], lambda _: api.run(source, path).mapping()
    names = api.load(path).corpus.authors["name"].head(60)
    pl.DataFrame({"group": ["A", "B", "C"] * 20, "name": names}).write_csv(roster)
    pl.DataFrame({"name": names[:1], "same_as": names[1:2]}).write_csv(fixes)
    yield "info", ["info", path], lambda p: p.info()
    yield "show", ["show", path], lambda p: p.children()
    yield "show 0, first time", ["show", path, 0], lambda p: p.show(0)
    yield "show 1", ["show", path, 1], lambda p: p.show(1)
    yield "search, first time", ["search", path, "patterns"], lambda p: p.search("patterns")
    yield "search", ["search", path, "media"], lambda p: p.search("media")
    yield "map --taxonomy oecd", ["map", path, "--taxonomy", "oecd"], lambda p: p.map("oecd")
    yield "groups, 60 people", ["groups", path, roster], lambda p: p.groups(roster)
    by_countries = ["groups", path, "--by", "countries"]
    yield "groups --by countries", by_countries, lambda p: p.groups(by="countries")
    for what, ending in [
        ("workbook", "xlsx"),
        ("authors", "csv"),
        ("document-network", "json"),
        ("bibliography", "ris"),
        ("report", "html"),
    ]:
        file = folder / f"{what}.{ending}"
        arguments = ["export", path, what, "-o", file]
        yield f"export {what}, {ending}", arguments, lambda p, w=what, f=file: p.export(w, f)
    yield "rename", ["rename", path, 0, "Mine"], lambda p: p.rename_cluster(0, "Mine")
    yield "correct", ["correct", path, fixes], lambda p: p.correct_authors(fixes)
    yield "add 45 records", ["add", path, more], lambda p: p.add(more)
    for method in "single-pass", "cliques", "leiden":
        arguments = ["recluster", path, "--method", method]
        yield f"recluster, {method}", arguments, lambda p, m=method: p.recluster(method=m)


def timings(source, more, by_python=False):
    folder = work_folder() / "commands"
    shutil.rmtree(folder, ignore_errors=True)
    seconds, project = {}, None
    for name, arguments, function in jobs(source, more, folder):
        if by_python:
            seconds[name] = timed(lambda f=function, p=project: f(p))[0]
            project = project or api.load(folder / "project")
        else:
            seconds[name] = bibclust(*arguments).seconds
    return {name: round(value, 2) for name, value in seconds.items()}


if __name__ == "__main__":
    exports = real_data() / "exports"
    small = exports / "wos-txt/coreofscience-bit-pattern-savedrecs.txt.gz"
    merged, large = exports / "same-topic/bibexpy", exports / "collections/wos-archaeology"
    more = exports / "wos-txt/andreas-thor-savedrecs_JOI2.txt"
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        columns = {"500, just installed": timings(small, more)}
        for name, source in {"500": small, "3,700 merged": merged, "18,000": large}.items():
            columns[name] = timings(source, more)
        helps = [round(bibclust("--help").seconds, 2) for _ in columns]
        timings(small, more, by_python=True)  # imports
        for name, source in {"500": small, "18,000": large}.items():
            columns[f"Python, {name}"] = timings(source, more, by_python=True)
    rows = [[job, *(column[job] for column in columns.values())] for job in columns["500"]]
    print_table("Seconds", ["Command", *columns], [["--help", *helps, None, None], *rows])
