"""`bibclust add` against a rebuild: time for 1% more records, and quality after 10% more."""

import gzip
import random
import re
import shutil

import numpy as np

import bibclust as api
from benchmarks.harness import bibclust, print_table, real_data, timed, work_folder
from benchmarks.labelled import labelled
from benchmarks.quality import Curve, mean_size, paper_precision, partition_of

HEADER = "FN Clarivate Analytics Web of Science\nVR 1.0\n"
KEYWORD_FIELDS = re.compile(r"^(?:DE|ID) .*\n(?:   .*\n)*", re.MULTILINE)


def split(share, hide_keywords=False):
    """The archaeology records as two files, the second with a random `share` of the first's."""
    records = []
    for path in sorted((real_data() / "exports/collections/wos-archaeology").iterdir()):
        text = gzip.decompress(path.read_bytes()).decode("utf-8-sig")
        text = KEYWORD_FIELDS.sub("", text) if hide_keywords else text
        records += re.findall(r"^PT .*?^ER$", text, re.MULTILINE | re.DOTALL)
    random.Random(0).shuffle(records)
    cut = round(len(records) / (1 + share))
    paths = work_folder() / "earlier.txt", work_folder() / "later.txt"
    for path, part in zip(paths, (records[:cut], records[cut:]), strict=True):
        path.write_text(HEADER + "\n\n".join(part) + "\n\nEF\n", "utf-8")
    return paths


def speed():
    earlier, later = split(0.01)
    base, grown = work_folder() / "adding-base", work_folder() / "adding-grown"
    api.run(earlier, base, overwrite=True)

    def fresh():
        shutil.rmtree(grown, ignore_errors=True)
        return shutil.copytree(base, grown)

    def add(folder):
        return timed(lambda: api.load(folder).add(later))[0]

    def rebuild():
        project = api.run([earlier, later], grown, overwrite=True)
        project.mapping()  # as the command does

    by_python = (
        timed(rebuild, 2)[0],
        min(add(fresh()) for _ in range(2)),
    )
    by_command = (
        bibclust("run", earlier, later, "-o", grown, "--overwrite").seconds,
        min(bibclust("add", fresh(), later).seconds for _ in range(2)),
    )
    rows = [
        [name, *pair, pair[0] / pair[1]]
        for name, pair in [("Command line", by_command), ("Python", by_python)]
    ]
    print_table(
        "Adding 1% to the archaeology records", ["Interface", "Rebuild s", "Add s", "Ratio"], rows
    )


def quality():
    earlier, later = split(0.1, hide_keywords=True)
    truth = labelled("WoS archaeology")
    by_key = truth.judges["keywords"].join(truth.corpus.records, on="doc_id").select("key", "label")

    def judged(project):
        return by_key.join(project.corpus.records, on="key").select("doc_id", "label")

    rows = []
    for method in "leiden", "single-pass", "cliques":
        grown = api.run(earlier, method=method)
        grown.add(later)
        leaves = partition_of(grown)
        size, precision = mean_size(leaves), paper_precision(leaves, judged(grown))
        whole = api.run([earlier, later], method=method)

        def rebuilt(setting, whole=whole):
            whole.recluster(sizes=[round(setting), 300, 1500])
            return partition_of(whole)

        expected = Curve(rebuilt).precision(size, judged(whole))
        rows.append([method, size, precision, expected, precision / (expected or np.nan)])
    header = ["Method", "Mean size", "After add", "Rebuilt, at that size", "Ratio"]
    print_table("Paper precision after adding 10%", header, rows)


if __name__ == "__main__":
    speed()
    quality()
