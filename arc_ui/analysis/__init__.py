"""The panels of the Features, Attention, Evaluate and Export pages."""
