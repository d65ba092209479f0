"""How the clusters have grown over the years."""
