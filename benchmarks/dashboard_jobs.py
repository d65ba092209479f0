"""Importing, adding and clustering again in Chromium, beside the same calls from Python.

The files are those of the Web of Science archaeology collection. The last is added to the others.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import bibclust
from benchmarks.dashboard import timed_step
from benchmarks.harness import print_table, timed, work_folder
from benchmarks.labelled import inputs
from tests.support.browser import Tab, chromium, served

JOBS = {"new": "Import", "add": "Add 500", "recluster": "Cluster again"}


def in_the_dashboard(browser, files, folder):
    with served("serve", "--projects", folder) as url:
        tab = Tab(browser, url, patience=900)
        for page, given in zip(JOBS, [files[:-1], files[-1:], []], strict=True):
            tab.open(f"/import?tab={page}")
            if given:
                tab.page.locator("input[name=files]").set_input_files(given)
            yield timed_step(tab, tab.page.locator("form button.primary").click)
        tab.page.close()


def in_python(files, folder):
    yield timed(lambda: bibclust.run(files[:-1], folder))[0]
    yield timed(lambda: bibclust.load(folder).add(files[-1:]))[0]
    yield timed(lambda: bibclust.load(folder).recluster())[0]


def main():
    files, rows = sorted(inputs("WoS archaeology")[0].glob("savedrecs*")), []
    with chromium() as browser, TemporaryDirectory(dir=work_folder()) as folder:
        for some in files[:2], files:
            clicked = list(in_the_dashboard(browser, some, folder))
            called = in_python(some, Path(folder, str(len(some))))
            for job in zip(JOBS.values(), clicked, called, strict=True):
                rows.append([f"{500 * len(some):,}", *job])
    print_table("Seconds for a job", ["Records", "Job", "Dashboard", "Python"], rows)


if __name__ == "__main__":
    main()
