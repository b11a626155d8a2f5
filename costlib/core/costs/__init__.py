"""What a prediction costs. A cost knows nothing of the model."""
