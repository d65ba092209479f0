"""Placing clusters on a taxonomy (Fig. 6 of Salton and Bergmark 1976)."""

from bibclust.lazy import load_on_first_use

load_on_first_use(__name__)
