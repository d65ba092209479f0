"""Placing clusters on a taxonomy (Fig. 6 of Salton and Bergmark 1976)."""
