"""What is derived from a corpus and its cluster tree: one folder for each analysis."""

from bibclust.lazy import load_on_first_use

load_on_first_use(__name__)
