"""What is derived from a corpus and its cluster tree: one folder for each analysis."""
