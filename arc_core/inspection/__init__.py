"""The numbers behind the figures: features, attention and accuracy."""
