"""The Investigate page: one node, row, pattern, group or finding, taken apart."""
