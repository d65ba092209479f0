"""Plotly figures as SVG and PNG. Kaleido draws them in a browser that is installed here."""

from collections.abc import Sequence
from typing import IO, Any

import plotly.graph_objects as go

from bibclust.errors import BibclustError

WIDTH = 1000
_HEIGHT = 600
_SCALES = {"svg": 1, "png": 3}
_PATIENCE = 300  # seconds
_OFFLINE = (
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


def write_image(extension: str, figure: "go.Figure", stream: IO[bytes]) -> None:
    try:
        import kaleido  # an optional extra
        from choreographer import browsers, errors  # comes with it
    except ImportError:
        raise BibclustError(
            'Writing SVG and PNG needs an extra: pip install "bibclust[figures]". '
            "The dashboard saves its charts without it."
        ) from None

    class OfflineChromium(browsers.Chromium):
        def get_cli(self) -> Sequence[str]:
            return [*super().get_cli(), *_OFFLINE]

    size = {"width": WIDTH, "height": figure.layout.height or _HEIGHT, "scale": _SCALES[extension]}
    # Left to itself, Kaleido fetches MathJax, which would also typeset any title with $ signs.
    browser = {"mathjax": False, "browser_cls": OfflineChromium, "timeout": _PATIENCE}
    try:
        image = kaleido.calc_fig_sync(
            _vectors(figure), {"format": extension, **size}, kopts=browser
        )
    except (errors.ChromeNotFoundError, errors.BrowserFailedError, TimeoutError) as error:
        raise BibclustError(
            "Writing SVG and PNG needs Chrome, Chromium or Edge, and none was found that works. "
            "Install one, or set BROWSER_PATH to its program."
        ) from error
    stream.write(image)


def _vectors(figure: "go.Figure") -> dict[str, Any]:
    """WebGL's points would be a bitmap inside the SVG."""
    described: dict[str, Any] = figure.to_dict()
    for trace in described["data"]:
        if trace["type"] == "scattergl":
            trace["type"] = "scatter"
    return described
