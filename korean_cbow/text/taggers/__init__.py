"""One small adapter for each way of splitting a normalised text."""
