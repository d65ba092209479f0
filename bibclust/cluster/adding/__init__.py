"""Filing new records into an existing tree (Osteen 1972, chapter 6), whichever method made it."""

from bibclust.cluster.adding.filing import Filing, file_records

__all__ = ["Filing", "file_records"]
