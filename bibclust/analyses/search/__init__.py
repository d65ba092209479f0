"""Searching a collection: by words and citations, through the cluster tree or past it."""

from typing import Literal

Mode = Literal["ranked", "exact", "serial", "basic", "narrow", "broad", "recall"]

THETA = 0.1
"""The default share of a centroid's weight that its characterisation holds."""
