"""Plotly figures of a project. Nothing here imports Dash."""
