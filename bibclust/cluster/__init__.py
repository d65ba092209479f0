"""The three clustering methods."""
