import pytest

from support.browser import CHROMIUM, chromium
from support.exportable import SCRIPT, make_exportable


@pytest.mark.skipif(not CHROMIUM, reason="no Chromium")
def test_the_report_draws_itself_without_a_request_and_runs_no_title(tmp_path):
    project = make_exportable()
    project.rename_cluster(2, SCRIPT)
    project.export("report", path := tmp_path / "report.html")
    requests, faults = [], []
    with chromium() as browser:
        page = browser.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", faults.append)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto(path.as_uri(), timeout=120_000)
        assert page.locator(".chart:has(.main-svg)").count() == page.locator(".chart").count() == 9
        assert page.evaluate("window.ran") is None
        assert SCRIPT in page.locator("details details summary").first.text_content()
        cells = page.locator("#papers tbody tr").first.locator("td").all_inner_texts()
        assert [cell.split("\n")[0] for cell in cells] == ["=1+1", "3", "9"]
        assert page.locator("#groups td").first.inner_text() == "<b>Elm</b> College"
    assert (requests, faults) == ([path.as_uri()], [])


def test_a_report_of_nothing_has_only_its_method():
    page = make_exportable([], ()).export_bytes("report", "r.html").decode()
    assert page[page.index("<nav>") : page.index("</nav>")] == '<nav><a href="#method">Method</a>'
