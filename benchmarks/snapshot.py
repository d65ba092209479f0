"""Peak memory and speed of the snapshot filter, on inputs that differ tenfold."""

import gzip
import json
import os
import random
import shutil
import sys

import polars as pl

from benchmarks.harness import bibclust, measured, print_table, work_folder
from bibclust.ingest.readers.openalex import SCHEMA

PART, PARTS, FILTER = 10_000, 2, "institutions.country_code:nl"
COUNTRIES = ["NL", "DE", "US", "CN", "BR", "IN", "JP", "ZA", "FR", "GB"]
# What one would write without the filter: stream each line through Python's JSON parser.
PLAIN = """
import gzip, json, pathlib, sys
kept = {}
for path in sorted(pathlib.Path(sys.argv[1]).rglob("*.gz")):
    for line in gzip.open(path):
        work = json.loads(line)
        places = [place for author in work["authorships"] for place in author["institutions"]]
        if any(place["country_code"] == "NL" for place in places):
            kept[work["id"]] = line
        else:
            kept.pop(work["id"], None)
pathlib.Path(sys.argv[2]).write_bytes(b"".join(kept.values()))
print(len(kept))
"""


def invented_works(count):
    """Works of about 3 kB, a tenth of them Dutch, with "@" for the start of their number."""
    chance, link = random.Random(0), "https://openalex.org/"
    for number in range(count):
        place = {"id": f"{link}I{number % 500}", "country_code": COUNTRIES[number % 10]}
        authors = [{"id": f"{link}A{chance.randrange(10**9)}"} for _ in range(4)]
        yield {
            "id": f"{link}W@{number:06}",
            "title": " ".join(f"word{chance.randrange(9999)}" for _ in range(9)),
            "publication_year": 2000 + number % 25,
            "authorships": [{"author": author, "institutions": [place]} for author in authors],
            "referenced_works": [f"{link}W{chance.randrange(10**9)}" for _ in range(25)],
            "abstract_inverted_index": {f"word{chance.randrange(9999)}": [n] for n in range(90)},
        }


def snapshot_of(name, parts, repeats):
    """A folder of `parts` files, each with `repeats` times `PART` works."""
    folder = work_folder() / "snapshots" / f"{name}-{parts}-{repeats}"
    if (folder / "complete").exists():
        return folder
    (day := folder / "updated_date=2026-01-01").mkdir(parents=True, exist_ok=True)
    text = "".join(json.dumps(work) + "\n" for work in invented_works(PART)).encode()
    table = pl.read_ndjson(text, schema=SCHEMA)
    for part in range(parts):
        starts = [str(1 + part * repeats + turn) for turn in range(repeats)]
        if name == "Parquet":
            copies = [table.with_columns(pl.col("id").str.replace("@", s)) for s in starts]
            pl.concat(copies).write_parquet(
                day / f"part_{part:04}.parquet", compression="snappy", row_group_size=PART
            )
        else:
            with gzip.open(day / f"part_{part:04}.gz", "wb", 1) as stream:
                stream.writelines(text.replace(b"@", start.encode()) for start in starts)
    (folder / "complete").touch()
    return folder


def main():
    os.environ["BIBCLUST_THREADS"] = str(PARTS)  # each thread holds a block of its own
    rows, output = [], work_folder() / "snapshots" / "selection"
    for name in ("JSON Lines", "Parquet"):
        for parts, repeats in [(PARTS, 4), (10 * PARTS, 4), (PARTS, 40)]:
            folder, works = snapshot_of(name, parts, repeats), parts * repeats * PART
            shutil.rmtree(output, ignore_errors=True)
            usage = bibclust("snapshot", folder, "--filter", FILTER, "-o", output)
            assert f"Saved {works // 10:,} works" in usage.output
            rows.append([name, parts, works, usage.seconds, usage.gigabytes])
            if name == "JSON Lines" and (parts, repeats) == (PARTS, 4):
                plain = measured(sys.executable, "-c", PLAIN, folder, output / "plain.jsonl")
                assert int(plain.output) == works // 10
                rows.append(
                    ["The same, plain Python", parts, works, plain.seconds, plain.gigabytes]
                )
    print_table("Snapshot filter", ["Input", "Parts", "Works", "Seconds", "Peak GB"], rows)


if __name__ == "__main__":
    main()
