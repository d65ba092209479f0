"""All that the user has decided, with what has become of it."""

from bibclust.lazy import load_on_first_use

load_on_first_use(__name__)
