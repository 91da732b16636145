"""The graph around a finding: its groups, its surroundings, and where to draw them."""
