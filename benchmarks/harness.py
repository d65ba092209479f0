"""Timing, peak memory and result tables for the benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


def real_data():
    folder = os.environ.get("BIBCLUST_REAL_DATA")
    if not folder:
        sys.exit("Set BIBCLUST_REAL_DATA to the folder of real collections.")
    return Path(folder).resolve()


def work_folder():
    """Where generated inputs and projects are kept between runs."""
    folder = Path(os.environ.get("BIBCLUST_WORK") or Path(tempfile.gettempdir(), "bibclust-work"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def timed(function, repeats=1):
    """The shortest wall time of `function` in seconds, and its result."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = function()
        best = min(best, time.perf_counter() - start)
    return best, result


@dataclass(frozen=True)
class Usage:
    seconds: float
    gigabytes: float
    output: str


def measured(*command):
    """Run a command to its end, and return its wall time, peak resident memory and output."""
    # A child's peak starts at its parent's size, so a small process stands in between.
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True); seconds = time.perf_counter() - start;"
        "print('', seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    arguments = [sys.executable, "-c", launcher, *map(str, command)]
    printed = subprocess.run(arguments, stdout=subprocess.PIPE, text=True, check=True).stdout
    output, seconds, peak = printed.rsplit(" ", 2)
    return Usage(
        float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e9, output
    )


def bibclust(*arguments):
    """`measured`, for the command line."""
    return measured(sys.executable, "-m", "bibclust", *arguments)


def print_table(title, header, rows):
    """Print rows as a Markdown table, ready for the docs."""

    def cell(value):
        if isinstance(value, float):
            return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
        return f"{value:,}" if type(value) is int else "–" if value is None else str(value)

    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(cell, row)) + " |", flush=True)
