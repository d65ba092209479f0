"""Single-pass clustering into a balanced tree of centroids (Salton and Bergmark 1976)."""

from bibclust.cluster.single_pass.growth import GrownTree, grow
from bibclust.cluster.single_pass.method import SinglePass, cluster

__all__ = ["GrownTree", "SinglePass", "cluster", "grow"]
