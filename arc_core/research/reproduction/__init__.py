"""The experiments of the ARC and LP-GAD papers, run on this implementation."""
