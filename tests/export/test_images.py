import struct
import sys
from xml.etree import ElementTree

import pytest

from bibclust.errors import BibclustError
from support.browser import CHROMIUM
from support.exportable import make_exportable

needs_browser = pytest.mark.skipif(not CHROMIUM, reason="no Chromium")


@needs_browser
def test_the_map_is_vectors_with_labels_as_text():
    project = make_exportable()
    project.rename_cluster(2, "<b>$x$ & y")
    root = ElementTree.fromstring(project.export_bytes("map-figure", "map.svg"))
    assert "<b>$x$ & y" in ["".join(text.itertext()) for text in root.iterfind(".//{*}text")]
    assert sum("point" in mark.get("class", "").split() for mark in root.iter()) == 5
    assert root.find(".//{*}image") is None


@needs_browser
def test_png_is_three_times_the_figures_size():
    image = make_exportable().export_bytes("years-figure", "years.png", height=200)
    assert image.startswith(b"\x89PNG")
    assert struct.unpack(">II", image[16:24]) == (3000, 600)


def test_a_missing_extra_or_browser_is_named(tmp_path, monkeypatch):
    project = make_exportable()
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "absent"))
    with pytest.raises(BibclustError, match="needs Chrome"):
        project.export("years-figure", tmp_path / "years.svg")
    monkeypatch.setitem(sys.modules, "kaleido", None)
    with pytest.raises(BibclustError, match=r"bibclust\[figures\]"):
        project.export("years-figure", tmp_path / "years.svg")
    assert not list(tmp_path.iterdir())
