"""Linking references to records, and grouping the variants of works that are only cited."""
