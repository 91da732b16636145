"""The panels of the Explore page."""

# What stands beside the worklist.
OWN, WHOLE, LOG = "Selected", "Whole graph", "Log"
