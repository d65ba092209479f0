"""Reports and statistics on clusters, authors and groups."""
