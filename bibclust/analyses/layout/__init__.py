"""A position in the plane for every record, so that related papers and clusters lie together."""

from bibclust.lazy import load_on_first_use

load_on_first_use(__name__)
