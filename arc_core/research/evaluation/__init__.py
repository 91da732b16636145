"""Measuring detectors on labelled graphs."""
