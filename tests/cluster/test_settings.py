import json

import numpy as np
import pytest

from bibclust.cluster.settings import Settings
from bibclust.errors import InputError


@pytest.mark.parametrize("sizes", ["30,200", " 30, 200", "30;200", [30, 200]])
def test_sizes_as_people_type_them(sizes):
    assert Settings.of(sizes=sizes).sizes == (30, 200)


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"sizes": "200,30"}, "--sizes"),
        ({"sizes": "1"}, "--sizes"),
        ({"sizes": "big"}, "--sizes"),
        ({"method": "louvain"}, "--method"),
        ({"seed": -1}, "--seed must be a whole number from 0 to 4294967295, not -1"),
        ({"text": "perhaps"}, "--text must be True or False"),
        ({"method": "cliques", "cost": float("inf")}, "--cost must be a number of at least 0"),
        ({"branching": 4}, "--method single-pass"),
        ({"resolution": 1}, "no setting 'resolution'"),
    ],
)
def test_mistakes_name_the_option(given, named):
    with pytest.raises(InputError, match=named):
        Settings.of(**given)


def test_settings_survive_json_and_a_change_keeps_the_rest():
    settings = Settings.of(method="single-pass", sizes="5,50", branching=4, seed=3)
    assert Settings.of(**json.loads(json.dumps(settings.keywords()))) == settings
    assert settings.changed(seed=4).options.branching == 4
    assert settings.changed(method="leiden") == Settings.of(sizes=(5, 50), seed=3)


def test_numbers_of_numpy_become_plain_ones():
    settings = Settings.of(method="cliques", cost=np.float64(0.25), seed=np.int64(3))
    assert json.dumps([settings.options.cost, settings.seed]) == "[0.25, 3]"
