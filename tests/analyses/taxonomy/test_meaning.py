import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from bibclust.analyses.taxonomy import encoder
from bibclust.errors import InputError
from support.taxonomies import places, topic_project, write

TITLES = (
    "Apiculture and pollination by honeybee colonies",
    "Blacksmithing: shaping hot steel and iron",
)
NAMES = "Beekeeping\nMetal forging\nChoral singing\n"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """A folder with the default model."""
    language_model = pytest.importorskip("bibclust.analyses.taxonomy.language_model")
    folder = tmp_path_factory.mktemp("model")
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        try:
            shutil.copy(
                language_model.model_file(encoder.DEFAULT_MODEL, name), folder / Path(name).name
            )
        except InputError as error:
            pytest.skip(str(error))
    return folder


def test_meaning_places_what_shares_no_word(tmp_path, model):
    project, names = topic_project(tmp_path, *TITLES), write(tmp_path, NAMES)
    assert places(project, project.map(names), 2) == [[], []]
    mapping = project.map(names, model=model)
    assert places(project, mapping, 2) == [["Beekeeping"], ["Metal forging"]]
    assert mapping.model == str(model)
    assert TITLES[0] in mapping.evidence.filter(node_id="Beekeeping", kind="title")["evidence"]


def test_vectors_keep_the_order_of_their_texts(model):
    texts = ["a very long sentence about keeping bees in hives", "iron", "honey bees"]
    vectors = encoder.Encoder(str(model)).encode(texts, "")
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[2] > vectors[0] @ vectors[1] + 0.3


def test_a_folder_without_a_model(tmp_path, model):
    with pytest.raises(InputError, match=r"holds no tokenizer\.json"):
        encoder.Encoder(str(tmp_path))
    shutil.copy(model / "tokenizer.json", tmp_path)
    write(tmp_path, "not a network", "model.onnx")
    with pytest.raises(InputError, match="cannot be loaded"):
        encoder.Encoder(str(tmp_path))


def test_without_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "bibclust.analyses.taxonomy.language_model", None)
    project = topic_project(tmp_path, *TITLES)
    with pytest.raises(InputError, match=r"bibclust\[semantic\]"):
        project.map(semantic=True)
    assert project.mappings == []
