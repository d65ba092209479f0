"""The types that everything else works on, and the means to compute with them."""
