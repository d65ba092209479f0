"""Retake the manual's pictures from the demo: PYTHONPATH=tests python docs/take_pictures.py"""

from pathlib import Path
from tempfile import TemporaryDirectory

import bibclust
from bibclust.datasets.demo import demo_files
from support.browser import Tab, chromium, served

IMAGES = Path(__file__).parent / "images"
ADDRESSES = {
    "cluster": "/clusters?cluster=2",
    "map": "/map",
    "trends": "/trends",
    "taxonomy": "/taxonomy",
    "groups": "/groups",
}


def take(tab, name, address):
    tab.open(address)
    tab.page.wait_for_timeout(1500)  # tables fit their columns a moment later
    tab.page.screenshot(path=IMAGES / f"{name}.png")


def decide(project):
    """Leave decisions of each status."""
    project.rename_cluster(0, "Journal metrics")
    project.rename_cluster(1, "Working together")
    project.undo(2)
    project.rename_cluster(12, "Novelty")
    project.pin(0, project.mapping().placements["placed_node_id"].drop_nulls()[0])
    project.recluster(sizes=[90])


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chromium() as browser:
        project = bibclust.run(demo_files(), Path(folder, "Demo"))
        project.map("science-studies")
        project.groups(by="institutions", top=5)
        with served("serve", project.path) as url:
            tab = Tab(browser, url)
            for name, address in ADDRESSES.items():
                take(tab, name, address)
            decide(project)
            take(tab, "decisions", "/decisions")
