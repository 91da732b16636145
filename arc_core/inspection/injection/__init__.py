"""Planting anomalies in a copy of a graph."""
