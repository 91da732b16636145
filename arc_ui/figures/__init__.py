"""Plotly figures. A point that stands for a node has its id as custom data."""
