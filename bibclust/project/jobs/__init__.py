"""The long jobs, which make a study or change its records or its tree."""

from bibclust.lazy import load_on_first_use

load_on_first_use(__name__)
