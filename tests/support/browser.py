"""A served dashboard and a Chromium tab on it, for tests and benchmarks."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
_IS_DRAWN = """document.body.dataset.state === "ready"
    && !document.querySelector("figure:not(:has(.main-svg))")
    && [...document.querySelectorAll(".grid")].every((grid) => grid.querySelector(".ag-cell"))"""


@contextmanager
def served(*arguments):
    with serving(*arguments) as (_, url):
        yield url


@contextmanager
def serving(*arguments):
    """Run a command of bibclust that serves, on a free loopback port: its process and address."""
    command = [
        sys.executable,
        "-m",
        "bibclust",
        *map(str, arguments),
        "--port",
        "0",
        "--no-browser",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, server.stdout.readline().split()[-1]
        finally:
            server.terminate()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        # Without a graphics card, WebGL is drawn in software.
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--enable-unsafe-swiftshader"]
        )


class Tab:
    """A laptop's tab. `faults` collects console errors and requests to other addresses."""

    def __init__(self, browser, url, patience=120):
        self.url, self.faults = url, []
        self.page = page = browser.new_page(viewport={"width": 1366, "height": 800})
        page.set_default_timeout(1000 * patience)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("request", self._check_request)
        self.open("/")

    def _check_request(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.faults.append(f"outside request: {request.url}")

    def open(self, path):
        self.page.goto(self.url + path.lstrip("/"))
        self.settle()

    def settle(self):
        """Wait until the page and its charts are on the screen."""
        self.page.wait_for_function(f"() => {_IS_DRAWN}")
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def after(self, step):
        """Do something that leads to a new view a moment later, and wait for that view."""
        self.page.evaluate("delete document.body.dataset.state")
        step()
        self.settle()

    def click(self, name, role="link", within="body"):
        target = self.page.locator(within).get_by_role(role, name=name).first
        self.after(target.click)

    def text(self, selector="main"):
        return self.page.locator(selector).first.inner_text()

    def pixel(self, x, y):
        """Where a point of the page's first chart is on the screen."""
        return self.page.evaluate(
            """([x, y]) => {
                const plot = document.querySelector(".js-plotly-plot");
                const area = plot.querySelector(".nsewdrag").getBoundingClientRect();
                const part = (value, { range: [from, to] }) => (value - from) / (to - from);
                return [
                    area.left + area.width * part(x, plot.layout.xaxis),
                    area.bottom - area.height * part(y, plot.layout.yaxis),
                ];
            }""",
            [x, y],
        )
