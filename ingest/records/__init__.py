"""Merging the versions of a work, as several files and databases state it, into one record."""
