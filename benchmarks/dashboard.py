"""Every page and interaction of the dashboard in Chromium, at 18,000 and at a million papers.

Each step is done twice, on different clusters, papers, people and words. The first time it may have
to read or build what it needs; what it builds stays in a copy of the project in the work folder.
Corrections to authors come last, since they drop what is stored about people.
"""

import shutil
import time
from collections import defaultdict

import polars as pl

import bibclust
from benchmarks.collections import project
from benchmarks.harness import print_table, work_folder
from bibclust.analyses.overview.leaders import overview
from tests.support.browser import Tab, chromium, served


def own_copy(name):
    original = project(name)
    version = bibclust.load(original).edition
    folder = work_folder() / "dashboard" / f"{name}-{version}"
    if not folder.exists():
        shutil.copytree(original, folder)
    return folder


def subjects(opened, turn):
    """Among the largest clusters, the most cited papers and the most published people."""
    leaf = opened.clusters.filter(level=0).sort("size", descending=True).row(turn, named=True)
    paper = overview(opened.study).papers["doc_id"][turn]
    authors = opened.authors.sort("papers", descending=True)
    roster = opened.path.with_suffix(".csv")
    people = authors.select("name").slice(200 * turn, 200)
    people.with_columns(group=pl.format("Group {}", pl.int_range(pl.len()) % 5)).write_csv(roster)
    return {
        "top": opened.children()["cluster_id"][turn],
        "leaf": leaf["cluster_id"],
        "words": " ".join(opened.paper(paper).facts["title"].split()[:4]),
        "paper": paper,
        "author": authors["person_id"][turn],
        "surname": authors["name"][turn].split(",")[0],
        "roster": roster,
    }


def steps(tab, of):
    page = tab.page

    def go(url):
        return lambda: page.evaluate("url => bibclust.go(url)", url.format(**of))

    def zoom():
        page.mouse.move(500, 400)
        page.mouse.wheel(0, -400)

    def rename():
        page.get_by_text("Rename", exact=True).click()
        page.get_by_label("Name").fill(f"Renamed at {time.time()}")
        page.keyboard.press("Enter")

    def upload_roster():
        page.locator("input[name=files]").set_input_files(of["roster"])
        page.get_by_role("button", name="Compare the groups").click()

    return {
        "Import report": go("/import?tab=report"),
        "Overview": go("/overview"),
        "Map": go("/map"),
        "Map: zoom": zoom,
        "Map: colour by impact": go("/map?colour=impact"),
        "Map: go to a broad cluster": go("/map?cluster={top}"),
        "Map: go to a paper": go("/map?paper={paper}"),
        "Clusters": go("/clusters"),
        "Clusters: finest, sorted": go("/clusters?level=0&clusters.sort=-mean_year"),
        "Broad cluster": go("/clusters?cluster={top}"),
        "… its papers, sorted": go("/clusters?cluster={top}&tab=papers&papers.sort=name"),
        "… its references": go("/clusters?cluster={top}&tab=references"),
        "… who cites it": go("/clusters?cluster={top}&tab=citers"),
        "… its authors": go("/clusters?cluster={top}&tab=authors"),
        "… its neighbours": go("/clusters?cluster={top}&tab=neighbours"),
        "… its citation network": go("/clusters?cluster={top}&tab=network"),
        "Finest cluster": go("/clusters?cluster={leaf}"),
        "… renaming it": rename,
        "Paper": go("/paper?paper={paper}"),
        "Taxonomy": go("/taxonomy"),
        "Taxonomy: coverage": go("/taxonomy?tab=coverage"),
        "Taxonomy: clusters": go("/taxonomy?tab=clusters"),
        "Taxonomy: growth": go("/taxonomy?tab=growth"),
        "Map: colour by area": go("/map?colour=area"),
        "Taxonomy: evidence": go("/taxonomy?cluster={leaf}"),
        "… pinning it": page.get_by_role("button", name="Pin here").first.click,
        "Trends": go("/trends"),
        "Trends: finest": go("/trends?level=0"),
        "Authors": go("/authors"),
        "Authors: sorted": go("/authors?authors.sort=-h_index&authors.page=2"),
        "Authors: filtered": go("/authors?authors.find={surname}"),
        "Author": go("/authors?author={author}"),
        "… co-authors": go("/authors?author={author}&tab=coauthors"),
        "… merge or split": go("/authors?author={author}&tab=correct"),
        "Authors: communities": go("/authors?tab=coauthorship"),
        "Groups: start": go("/groups?tab=new"),
        "Groups: upload 200 names": upload_roster,
        "Groups: topics": go("/groups?tab=topics"),
        "Groups: over time": go("/groups?tab=years"),
        "Groups: links": go("/groups?tab=links"),
        "Groups: people": go("/groups?tab=people"),
        "Groups: papers": go("/groups?tab=papers"),
        "Groups: names": go("/groups?tab=names"),
        "Decisions": go("/decisions"),
        "Export": go("/export"),
        "Search": go("/search?q={words}"),
        "Search: similar papers": go("/search?like={paper}"),
        "Search: guided": go("/search?q={words}&tab=guided&within={top}"),
    }


def corrections(tab, author):
    """The seconds to split a paper off an author, and to undo that."""
    tab.open(f"/authors?author={author}&tab=correct")
    tab.page.locator("input[name=paper]").first.check()
    splitting = timed_step(tab, tab.page.get_by_role("button", name="Split off").click)
    tab.open("/authors?tab=corrections")
    return splitting, timed_step(tab, tab.page.get_by_role("button", name="Undo").first.click)


def timed_step(tab, act):
    start = time.perf_counter()
    tab.after(act)
    seconds = time.perf_counter() - start
    assert not tab.faults and not tab.page.locator(".failure").count(), (tab.faults, tab.text())
    return seconds


def main():
    folders = [own_copy("archaeology"), own_copy("million")]
    seconds, sizes = defaultdict(list), []
    with (
        chromium() as browser,
        served("serve", folders[0]) as small,
        served("serve", folders[1]) as large,
    ):
        tabs = [Tab(browser, url, patience=900) for url in (small, large)]
        for tab in tabs:
            tab.page.on(
                "response",
                lambda reply: sizes.append(
                    (int(reply.headers.get("content-length", 0)), reply.url)
                ),
            )
        for turn in range(2):
            plans = [
                steps(tab, subjects(bibclust.load(f), turn))
                for tab, f in zip(tabs, folders, strict=True)
            ]
            for step in plans[0]:  # the two sizes take turns, so that other load falls on both
                seconds[step] += [
                    timed_step(tab, plan[step]) for tab, plan in zip(tabs, plans, strict=True)
                ]
        authors = [subjects(bibclust.load(folder), 0)["author"] for folder in folders]
        corrected = list(map(corrections, tabs, authors))
    rows = [
        [step, *(f"{value:.2f}" for value in (few, many, many / few, *first))]
        for step, (*first, few, many) in seconds.items()
    ]
    header = ["Step", "18,000", "1M", "Ratio", "First time, 18,000", "First time, 1M"]
    print_table("Seconds from the click to the drawn page", header, rows)
    rows = zip(["Split a paper off", "Undo that"], *corrected, strict=True)
    print_table("Seconds to correct an author", ["Step", "18,000", "1M"], rows)
    answers = [size for size, url in sizes if "_dash-update" in url]
    print(f"\nThe largest answer for a page was {max(answers) / 1e6:.2f} MB.")


if __name__ == "__main__":
    main()
