"""A position in the plane for every record, so that related papers and clusters lie together."""
