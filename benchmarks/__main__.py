"""Run every benchmark, or those named, one at a time and each in a process of its own."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)
# Each benchmark, and the page that holds its figures.
PAGES = {
    "cluster_quality": "benchmarks",
    "end_to_end": "benchmarks",
    "leiden": "benchmarks",
    "scaling": "benchmarks",
    "adding": "benchmarks",
    "commands": "benchmarks",
    "readers": "inputs",
    "decoding": "inputs",
    "references": "matching",
    "merging": "matching",
    "authors": "people",
    "published_methods": "published-methods",
    "single_pass": "published-methods",
    "cliques": "published-methods",
    "study_1976": "study-1976",
    "taxonomy": "taxonomy",
    "analytics": "indicators",
    "vis_awards": "groups",
    "search": "search",
    "search_tree": "search",
    "search_speed": "search",
    "exports": "exports",
    "layout": "dashboard",
    "dashboard": "dashboard",
    "dashboard_jobs": "dashboard",
    "snapshot": "openalex",
}


def refresh(page, output):
    """Put each table of the output in place of the page's next table with the same header."""
    tables = {}
    for table in TABLE.findall(output):
        tables.setdefault(table.partition("\n")[0], []).append(table)

    def fresh(found):
        waiting = tables.get(found[0].partition("\n")[0])
        return waiting.pop(0) if waiting else found[0]

    page.write_text(TABLE.sub(fresh, page.read_text("utf-8")), "utf-8")


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(PAGES))
    parser.add_argument("--docs", action="store_true", help="also renew the tables in docs/")
    options = parser.parse_args()
    if unknown := set(options.names) - set(PAGES):
        parser.error(f"there is no benchmark {unknown.pop()}")
    failed = []
    for name in options.names or PAGES:
        print(f"\n## {name}", flush=True)
        words = [sys.executable, "-X", "utf8", "-m", f"benchmarks.{name}"]
        run = subprocess.run(words, stdout=subprocess.PIPE, encoding="utf-8")
        print(run.stdout, flush=True)
        if run.returncode:
            failed.append(name)
        elif options.docs:
            refresh(DOCS / f"{PAGES[name]}.md", run.stdout)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
