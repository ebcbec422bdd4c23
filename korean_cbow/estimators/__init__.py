"""The scikit-learn classes: thin wrappers over training and the model."""
