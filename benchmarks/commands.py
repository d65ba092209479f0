"""How long each command takes as a user types it, on 500 and on 18,000 WoS records."""

import os
import shutil
import tempfile

from benchmarks.harness import bibclust, print_table, real_data, work_folder


def timings(source, more):
    """Each command's seconds, in an order in which a user might run them."""
    folder = work_folder() / "commands"
    shutil.rmtree(folder, ignore_errors=True)
    project = folder / "project"
    commands = {
        "run": ["run", source, "-o", project],
        "info": ["info", project],
        "show": ["show", project],
        "show 0, first time": ["show", project, 0],
        "show 1": ["show", project, 1],
        "search, first time": ["search", project, "patterns of analysis"],
        "search": ["search", project, "media"],
        "map --taxonomy oecd": ["map", project, "--taxonomy", "oecd"],
        "groups --by countries, workbook": [
            "groups",
            project,
            "--by",
            "countries",
            "-o",
            folder / "g.xlsx",
        ],
        "export authors": ["export", project, "authors", "-o", folder / "authors.csv"],
        "export report": ["export", project, "report", "-o", folder / "report.html"],
        "add 45 records": ["add", project, more],
        "recluster --method single-pass": ["recluster", project, "--method", "single-pass"],
        "recluster --method cliques": ["recluster", project, "--method", "cliques"],
    }
    return {name: bibclust(*arguments).seconds for name, arguments in commands.items()}


if __name__ == "__main__":
    exports = real_data() / "exports"
    small = exports / "wos-txt/coreofscience-bit-pattern-savedrecs.txt.gz"
    more = exports / "wos-txt/andreas-thor-savedrecs_JOI2.txt"
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        columns = [
            timings(small, more),
            timings(small, more),
            timings(exports / "collections/wos-archaeology", more),
        ]
    rows = [["--help", *(bibclust("--help").seconds for _ in columns)]]
    rows += [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table("Seconds", ["Command", "500, just installed", "500", "18,000"], rows)
