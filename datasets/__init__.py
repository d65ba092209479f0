"""The demo collection, built-in taxonomies and a synthetic generator."""
