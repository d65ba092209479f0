"""Papers, clusters and authors with the links between them."""
