"""The fitted model: predicting, probabilities, explanations and its file."""
