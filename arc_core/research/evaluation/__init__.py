"""Measuring detectors on labelled graphs, event tables and scenarios."""
