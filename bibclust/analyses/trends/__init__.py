"""How the clusters have grown over the years."""

from bibclust.lazy import load_on_first_use

load_on_first_use(__name__)
