"""The records and what they state, as they came out of ingest."""

from bibclust.lazy import load_on_first_use

load_on_first_use(__name__)
