"""The collection as a whole, and its single papers."""
