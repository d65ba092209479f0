"""The whole product in Chromium, served by the real command."""

import fastexcel
import polars as pl
import pytest

import bibclust
from support.browser import CHROMIUM, Tab, chromium, served
from support.dashboard import MARKUP, ROSTER

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def downloaded(tab, target, folder):
    with tab.page.expect_download() as waiting:
        target.click()
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


def import_exports(tab, exports):
    tab.page.locator("input[type=file]").set_input_files(exports)
    tab.page.get_by_label("Name of the project").fill("Invented field")
    tab.page.get_by_text("Method and cluster size").click()
    tab.page.get_by_label("Cluster sizes").first.fill("20,8")
    tab.click("Import and cluster", "button")
    assert "rising whole numbers" in tab.text(".problem")
    tab.page.get_by_label("Cluster sizes").first.fill("8,20")
    tab.click("Import and cluster", "button")
    assert "Duplicates merged\n5\nPapers kept\n60" in tab.text(".figures")


def explore_clusters(tab, folder):
    tab.click("Explore the collection")
    tab.after(tab.page.locator("g.slice", has_text="Glacier").last.click)
    assert tab.text("h1").startswith("Glacier")
    tab.page.get_by_text("Rename").click()
    tab.page.get_by_label("Name").fill("Ice <b>sheets</b>")
    tab.after(lambda: tab.page.keyboard.press("Enter"))
    assert tab.text("h1") == "Ice <b>sheets</b>"
    picture = downloaded(tab, tab.page.get_by_role("button", name="SVG").first, folder)
    assert picture.read_text().startswith("<svg")
    tab.click("Papers", within=".tabs")
    tab.click("Next")
    assert "16–20 of 20" in tab.text(".pager")
    rows = downloaded(tab, tab.page.get_by_role("button", name="CSV"), folder)
    assert pl.read_csv(rows).height == 20
    tab.after(tab.page.go_back)
    assert "1–15 of 20" in tab.text(".pager")
    for order, year in ("-year", "2019"), ("year", "2000"):
        tab.after(tab.page.get_by_role("columnheader", name="Year").click)
        assert f"papers.sort={order}" in tab.page.url
        assert tab.text(".ag-row [col-id=year]") == year
    tab.page.keyboard.press("Tab")  # from the heading to the first row, and on to its link
    tab.page.keyboard.press("Tab")
    assert tab.page.evaluate("document.activeElement.className") == "title"
    tab.click("glacier ice <img")
    assert tab.text("h1") == f"glacier ice {MARKUP}"


def explore_map(tab, project, folder):
    tab.click("Show on the map")
    assert MARKUP in tab.text(".selection")
    tab.click("Clear")
    tab.click("Year")
    marked = project.documents.filter(pl.col("title").str.contains("<img"))["doc_id"][0]
    x, y = project.layout["x", "y"].row(marked)
    tab.open(f"/map?colour=year&x={x - 0.004}&y={y}&span=0.03")
    tab.page.mouse.move(*tab.pixel(x, y), steps=2)
    tab.page.locator("#tip", has_text=MARKUP).wait_for()
    tab.after(lambda: tab.page.mouse.click(*tab.pixel(x, y), delay=50))
    assert f"paper={marked}" in tab.page.url
    assert MARKUP in tab.text(".selection")
    tab.after(lambda: tab.page.mouse.wheel(0, 300))
    assert float(tab.page.url.split("span=")[1].split("&")[0]) > 0.031
    tab.click("Whole map")
    picture = downloaded(tab, tab.page.get_by_role("button", name="PNG"), folder)
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert "span" not in tab.page.url
    tab.after(tab.page.locator("#map .annotation", has_text="Sonnet").first.click)
    assert tab.text(".selection").startswith("Sonnet")


def map_onto_taxonomy(tab, folder):
    (folder / "fields.csv").write_text(
        "id,parent_id,label\ng,,Glacier ice\nh,,Honeybee hive\nm,,Music\n"
    )
    tab.click("Taxonomy")
    tab.page.get_by_text("Change the taxonomy").click()
    tab.page.locator("input[type=file]").set_input_files(folder / "fields.csv")
    tab.click("Map the clusters", "button")
    assert "Music" in tab.text("figure")
    tab.click("Clusters", within=".tabs")
    tab.click("Evidence")
    tab.click("Pin here", "button")
    assert "pinned" in tab.text(".lead")


def compare_groups(tab, folder):
    (folder / "staff.csv").write_text(ROSTER)
    tab.click("Groups")
    tab.page.locator("input[name=files]").set_input_files(folder / "staff.csv")
    tab.click("Compare the groups", "button")
    tab.click("Settle them")
    tab.page.get_by_label("Quill, Jana").check()
    tab.click("Save the choice", "button")
    assert "ambiguous" not in tab.text()
    workbook = downloaded(tab, tab.page.get_by_role("button", name="the workbook"), folder)
    book = fastexcel.read_excel(workbook)
    cells = [
        row
        for name in book.sheet_names
        for row in book.load_sheet(name, header_row=None).to_polars().rows()
    ]
    assert any("Earth" in row and "Quill, Jana" in row for row in cells)


def export_table(tab, folder):
    tab.click("Export")
    form = tab.page.locator(".card", has_text="Every result")
    form.get_by_label("What").select_option("clusters")
    assert (
        "Ice <b>sheets</b>"
        in pl.read_csv(downloaded(tab, form.get_by_role("button"), folder))["label"]
    )


def test_a_research_officer_s_whole_job(browser, exports, tmp_path):
    with served("serve", "--projects", tmp_path / "library") as url:
        tab = Tab(browser, url, patience=60)
        import_exports(tab, exports)
        explore_clusters(tab, tmp_path)
        explore_map(tab, bibclust.load(tmp_path / "library" / "Invented field"), tmp_path)
        map_onto_taxonomy(tab, tmp_path)
        compare_groups(tab, tmp_path)
        export_table(tab, tmp_path)
        assert tab.page.evaluate("window.ran") is None
        assert tab.faults == []
        tab.page.close()


def test_a_click_counts_although_the_chart_is_redrawn_during_the_press(browser, workspace):
    project = workspace.project
    project.groups(by="institutions")
    x, y = project.layout["x", "y"].row(7)
    with served("serve", project.path) as url:
        tab = Tab(browser, url, patience=30)

        def click(pixel):
            tab.page.mouse.move(*pixel)
            tab.page.mouse.down()
            tab.page.evaluate("Plotly.Plots.resize(document.querySelector('.js-plotly-plot'))")
            tab.after(tab.page.mouse.up)

        tab.open(f"/map?x={x - 0.004}&y={y}&span=0.03")
        click(tab.pixel(x, y))
        assert "paper=7" in tab.page.url
        tab.open("/groups?tab=topics&level=1")
        click(tab.pixel(0, 0))
        assert "/clusters?cluster=" in tab.page.url
        assert tab.faults == []
        tab.page.close()


def test_a_stale_tab_gets_no_file_and_its_map_names_the_project(browser, workspace):
    with served("serve", workspace.project.path, "--projects", workspace.library) as url:
        tab = Tab(browser, url, patience=30)
        tab.open("/clusters?cluster=0&tab=papers")
        workspace.project.recluster(sizes=(5,))
        tab.page.get_by_role("button", name="CSV").click()
        tab.page.locator(".downloads .problem", has_text="Reload the page").wait_for()
        tab.click("Map", within=".top nav")
        other = Tab(browser, url, patience=30)
        other.open("/import?tab=open")
        other.page.get_by_label("Name of the project").fill("Another")
        other.click("Save", "button")
        other.page.close()
        tab.click("Year")
        assert tab.text(".project") == "Another"
        assert tab.faults == []
        tab.page.close()


def test_the_map_follows_the_pointer_and_two_fingers(browser, workspace):
    x, y = workspace.project.layout["x", "y"].row(7)
    with served("serve", workspace.project.path) as url:
        tab = Tab(browser, url, patience=30)
        mouse, touch = tab.page.mouse, tab.page.context.new_cdp_session(tab.page)
        tab.open(f"/map?x={x - 0.004}&y={y}&span=0.03")
        left, top = tab.pixel(x, y)

        def drag():
            mouse.down()
            mouse.move(left - 200, top + 50)
            mouse.up()

        def pinch():
            for kind, gap in ("touchStart", 50), ("touchMove", 100), ("touchEnd", None):
                points = [{"x": left - 200 + gap * n, "y": top + 50} for n in (0, 1) if gap]
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        def span():
            return float(tab.page.url.split("span=")[1])

        mouse.move(left, top)
        tab.after(lambda: mouse.wheel(0, 200))
        assert tab.pixel(x, y) == pytest.approx([left, top], abs=1)
        assert (wider := span()) > 0.04
        tab.after(drag)
        tab.after(pinch)
        assert tab.pixel(x, y) == pytest.approx([left - 200, top + 50], abs=1)
        assert span() == pytest.approx(wider / 2, rel=0.01)
        assert "paper=" not in tab.page.url
        assert tab.faults == []
        tab.page.close()


def test_the_demo_on_a_phone_and_by_keyboard(browser, tmp_path):
    with served("demo", "--projects", tmp_path) as url:
        tab = Tab(browser, url, patience=60)
        page = tab.page
        page.set_viewport_size({"width": 390, "height": 800})
        assert tab.text("h1") == "Demo"
        for name in page.locator(".top nav a").all_inner_texts():
            page.locator(".top nav").get_by_role("link", name=name).focus()
            tab.after(lambda: page.keyboard.press("Enter"))
            assert (name, page.locator(".failure").count()) == (name, 0)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        tab.click("Search", within=".top nav")
        page.keyboard.press("Tab")
        page.keyboard.type("journal impact factor")
        tab.after(lambda: page.keyboard.press("Enter"))
        assert "impact factor" in tab.text(".ag-row").lower()
        assert page.evaluate("document.activeElement.name") == "q"
        tab.click("Guided search")
        tab.after(page.locator(".ag-cell .chip").first.click)
        assert "Best matches in this cluster" in tab.text()
        assert tab.faults == []
        page.close()
