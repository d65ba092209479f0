"""Record counts of the real exports against their manifest, and the speed of every reader."""

import csv
import sys
from collections import Counter
from pathlib import Path

import bibtexparser
import metaknowledge
import numpy as np
import polars as pl
import rispy

from benchmarks.harness import measured, print_table, real_data, timed, work_folder
from bibclust.ingest.readers import read

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support import exports

RECORDS = 5_000


def counts():
    with (real_data() / "MANIFEST.tsv").open(encoding="utf-8") as stream:
        rows = csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        listed = {
            r["staged_path"]: int(r["records"])
            for r in rows
            if r["staged_path"].startswith("exports/")
        }
    found = Counter()
    for file in read([real_data() / "exports"]).files:
        name = "exports/" + file.name.partition(".zip/")[0] + ".zip" * (".zip/" in file.name)
        found[name] += file.references if file.format == "OpenCitations" else file.records
    differing = [
        [name, count, found[name]] for name, count in listed.items() if found[name] != count
    ]
    totals = [len(listed), len(listed) - len(differing), found.total()]
    print_table("Record counts", ["Files", "As in the manifest", "Records read"], [totals])
    print_table("Files that differ", ["File", "Manifest", "Read"], differing)


def with_metaknowledge(path):
    """It parses a field when the field is first asked for."""
    records = metaknowledge.RecordCollection(str(path))
    for record in records:
        for field in ("title", "abstract", "year", "authorsFull", "keywords", "citations"):
            record.get(field)
    return len(records)


def with_rispy(path):
    return len(rispy.load(path, encoding="utf-8", skip_unknown_tags=True))


def with_bibtexparser(path):
    return len(bibtexparser.parse_file(str(path)).entries)


PEERS = {
    exports.wos_text: with_metaknowledge,
    exports.medline: with_metaknowledge,
    exports.ris: with_rispy,
    exports.scopus_ris: with_rispy,
    exports.bibtex: with_bibtexparser,
    exports.wos_bibtex: with_bibtexparser,
}


def speeds():
    papers, rows = exports.many_papers(RECORDS), []
    for write in exports.RECORD_WRITERS:
        path = work_folder() / f"{write.__name__}-{RECORDS}.txt"
        if not path.exists():
            content = write(papers)
            path.write_bytes(b"\n" + content if write is exports.medline else content)
        seconds, batch = timed(lambda path=path: read([path]))
        assert len(batch.records) == RECORDS
        row = [
            write.__name__.replace("_", " "),
            round(path.stat().st_size / 1e6),
            round(RECORDS / seconds),
        ]
        if peer := PEERS.get(write):
            peer_seconds, count = timed(lambda peer=peer, path=path: peer(path))
            assert count == RECORDS
            row += [peer.__name__.removeprefix("with_"), round(peer_seconds / seconds, 1)]
        rows.append([*row, None, None][:5])
    header = ["Format", "MB", "Records a second", "Peer", "Times as fast"]
    print_table(f"{RECORDS:,} invented records in each format", header, rows)


def large_inputs():
    edges, snap, table = (work_folder() / n for n in ("edges.csv", "edges.txt", "table.csv"))
    if not table.exists():
        ends = np.random.default_rng(0).integers(10**6, size=(10**7, 2))
        links = pl.DataFrame(ends, ["citing", "cited"]).cast(pl.String)
        links.write_csv(edges)
        links.write_csv(snap, include_header=False, separator="\t")
        lists = links.group_by(id="citing").agg(references=pl.col("cited").str.join(";"))
        title, authors = "Lichens, mosses and walls " + pl.col("id"), "Roy, B; Lind" + pl.col("id")
        lists.with_columns(title=title, authors=authors, year=2000).write_csv(table)
    inputs = {
        "WoS archaeology, 36 gzipped files": real_data() / "exports/collections/wos-archaeology",
        "Edge list with a header": edges,
        "Edge list without a header": snap,
        "Plain table": table,
    }
    script = (
        "import sys; from bibclust.ingest.readers import read; files = read(sys.argv[1:]).files;"
        "print(sum(f.records for f in files), sum(f.references for f in files))"
    )
    rows = []
    for name, path in inputs.items():
        usage = measured(sys.executable, "-c", script, path)
        rows.append(
            [
                name,
                *map(int, usage.output.split()),
                round(usage.seconds, 1),
                round(usage.gigabytes, 2),
            ]
        )
    header = ["Input", "Records", "References", "Seconds", "GB"]
    print_table("Large inputs, in a new process", header, rows)


if __name__ == "__main__":
    counts()
    speeds()
    large_inputs()
