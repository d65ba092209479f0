"""Names for clusters, made of distinctive phrases from titles and keywords."""

from bibclust.analyses.labels.choice import label_clusters

__all__ = ["label_clusters"]
