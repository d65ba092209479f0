"""Indicators of papers and authors, and the relations between authors."""

from bibclust.lazy import load_on_first_use

load_on_first_use(__name__)
