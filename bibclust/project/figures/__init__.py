"""Plotly figures of a project, for Python, `bibclust export`, the report and the dashboard."""
