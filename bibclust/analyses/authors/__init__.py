"""Indicators of papers and authors, and the relations between authors."""
