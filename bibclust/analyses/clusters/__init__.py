"""What each cluster holds, and how clusters are tied."""

from bibclust.lazy import load_on_first_use

load_on_first_use(__name__)
