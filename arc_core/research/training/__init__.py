"""Anomaly injection and pre-training."""
