"""Names for clusters, made of distinctive phrases from titles and keywords."""

from bibclust.analyses.labels.naming import label_clusters

__all__ = ["label_clusters"]
