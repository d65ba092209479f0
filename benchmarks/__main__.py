"""Run every benchmark, or those named, one at a time and each in a process of its own."""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks.page import renewed

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
NAMES = [
    *("cluster_quality", "published_methods", "study_1976", "references", "merging", "authors"),
    *("taxonomy", "vis_awards", "search", "search_tree", "layout", "decoding"),
    *("end_to_end", "leiden", "scaling", "adding", "commands", "readers", "single_pass"),
    *("cliques", "analytics", "search_speed", "exports", "dashboard", "dashboard_jobs", "snapshot"),
]


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--docs", action="store_true", help="also renew docs/benchmarks.md")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no benchmark {unknown.pop()}")
    failed = []
    for name in options.names or NAMES:
        print(f"\n## {name}", flush=True)
        words = [sys.executable, "-X", "utf8", "-m", f"benchmarks.{name}"]
        run = subprocess.run(words, stdout=subprocess.PIPE, encoding="utf-8")
        print(run.stdout, flush=True)
        if run.returncode:
            failed.append(name)
        elif options.docs:
            page, stale = renewed(PAGE.read_text("utf-8"), name, run.stdout)
            PAGE.write_text(page, "utf-8")
            failed += [f"{name} no longer prints the table {header}" for header in stale]
    if failed:
        sys.exit("Failed:\n" + "\n".join(failed))


if __name__ == "__main__":
    main()
