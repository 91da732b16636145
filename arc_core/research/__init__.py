"""Pre-training, generated data and measurements. Nothing that an analyst runs imports this."""
