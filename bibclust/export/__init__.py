"""Writing tables, networks and reports for other programs."""
