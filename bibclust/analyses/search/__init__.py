"""Searching a collection: by words and citations, through the cluster tree or past it."""

from typing import Literal

from bibclust.lazy import load_on_first_use

Mode = Literal["ranked", "exact", "serial", "basic", "narrow", "broad", "recall"]

THETA = 0.1
"""The default share of a centroid's weight that its characterisation holds."""

load_on_first_use(__name__)
