"""Comparing groups of people, after Fig. 7 of Salton and Bergmark (1976).

`roster` or `addresses` says who is in each group, `control` adds a random sample, and `comparison`
measures them.
"""

from bibclust.lazy import load_on_first_use

load_on_first_use(__name__)
